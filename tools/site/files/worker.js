// Runs the engine, and hands it each request that transport.js sends.

import './wasm_exec.js';
import { link } from './link.js';

let downloaded = 0;

const counter = () => new TransformStream({
  transform(part, onward) {
    downloaded += part.length;
    postMessage({ downloaded });
    onward.enqueue(part);
  },
});

// The modules are gzipped here, since a plain file server would not do it.
async function compile(name) {
  const response = await fetch(name);
  if (!response.ok) throw new TypeError(`${name}: the server answered ${response.status}`);
  const unpacked = new Response(response.body.pipeThrough(counter()).pipeThrough(new DecompressionStream('gzip')));
  return WebAssembly.compile(await unpacked.arrayBuffer());
}

function refuse(_method, _url, _bytes, send) {
  const error = 'This browser cannot run the engine, which needs WebAssembly with SIMD.';
  send({ status: 501 });
  send(new TextEncoder().encode(JSON.stringify({ error })));
  send(null);
  return () => {};
}

function gone(error) {
  console.error('the engine has stopped:', error);
  postMessage('gone');
}

// start returns the function that serves a request, and that returns how to cancel it.
async function start() {
  if (!self.WebAssembly || !self.DecompressionStream) return refuse;
  try {
    const go = new Go();
    const instance = await link(...await Promise.all(['program.bin', 'kernels.bin'].map(compile)), go.importObject);
    return await new Promise((resolve) => {
      self.engineReady = resolve;
      go.run(instance).then(gone, gone);
    });
  } catch (error) {
    if (error instanceof WebAssembly.CompileError) return refuse;
    gone(error);
    return new Promise(() => {});
  }
}

const started = start();

self.onmessage = async ({ data: { method, url, bytes }, ports: [port] }) => {
  const cancel = (await started)(method, url, bytes, (part) => port.postMessage(part));
  port.onmessage = () => {
    port.close();
    cancel();
  };
};
