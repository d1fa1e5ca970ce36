// Stands in for fetch on a static site: the engine answers from a worker.

let worker;
let kept = false;
// Each request under way, as the function that fails it.
const underWay = new Set();

function start() {
  worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  // A message that is not about one request says how much of the engine has come, or that it is gone.
  worker.onerror = worker.onmessage = ({ data }) => {
    if (data?.downloaded) {
      dispatchEvent(new CustomEvent('download', { detail: `Loading the engine: ${(data.downloaded / 1e6).toFixed(1)} MB so far` }));
      return;
    }
    worker?.terminate();
    worker = undefined;
    for (const fail of underWay) fail(new TypeError('the engine has stopped'));
  };
}

// Browsers allow this only over https or on localhost. It waits for the engine's
// first answer, so as to find the engine in the browser's cache and not download it twice.
async function keepOffline() {
  try {
    await navigator.serviceWorker.register(new URL('../offline.js', import.meta.url));
  } catch (error) {
    console.warn('hexane will not work offline:', error);
  }
}

export async function fetch(url, { method, body, signal }) {
  const bytes = new Uint8Array(await new Response(body).arrayBuffer());
  signal?.throwIfAborted();
  if (!worker) start();
  const { port1: port, port2 } = new MessageChannel();
  worker.postMessage({ method, url, bytes }, [port2]);

  return new Promise((resolve, reject) => {
    let stream;
    const reply = new ReadableStream({ start: (controller) => { stream = controller; }, cancel: finish });
    const abort = () => fail(signal.reason);
    function finish() {
      underWay.delete(fail);
      signal?.removeEventListener('abort', abort);
      port.postMessage('cancel');
      port.onmessage = null;
      port.close();
    }
    function fail(error) {
      finish();
      reject(error);
      stream.error(error);
    }
    underWay.add(fail);
    signal?.addEventListener('abort', abort);
    // The engine sends a status with headers, then bytes, then null.
    port.onmessage = ({ data }) => {
      if (data === null) {
        finish();
        stream.close();
      } else if (data.status) {
        resolve(new Response(reply, data));
        if (!kept) keepOffline();
        kept = true;
      } else {
        stream.enqueue(data);
      }
    };
  });
}

start();
