// A service worker that keeps the whole site in the browser. The builder puts
// VERSION and FILES above this line, so each new build is a new worker. That takes
// over once the old one's tabs are closed, and no tab sees a mix of the two.

const prefix = `hexane ${registration.scope} `;
const cacheName = prefix + VERSION;

async function keep() {
  const cache = await caches.open(cacheName);
  await Promise.all(FILES.map(async (name) => {
    const response = await fetch(name, { cache: 'no-cache' });
    if (!response.ok) throw new Error(`${name}: the server answered ${response.status}`);
    // Some hosts redirect index.html, and a page may not come from a redirect. A copy forgets it.
    await cache.put(name, new Response(response.body, response));
  }));
}

async function takeOver() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await clients.claim();
}

async function answer(request) {
  const { pathname, origin } = new URL(request.url);
  const name = origin + pathname.replace(/\/$/, '/index.html');
  // Those hosts also show page.html as page.
  return await caches.match(name, { cacheName }) ?? await caches.match(`${name}.html`, { cacheName }) ?? fetch(request);
}

addEventListener('install', (event) => event.waitUntil(keep()));
addEventListener('activate', (event) => event.waitUntil(takeOver()));
addEventListener('fetch', (event) => {
  if (event.request.method === 'GET') event.respondWith(answer(event.request));
});
