// The file of games to explore. The browser keeps it, and hands it to the engine whenever that has forgotten it.

import * as api from './api.js';

const VERSION = 1;

// inStore makes one request of IndexedDB, since a file is too large for the other storage.
function inStore(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open('hexane-collection', VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore('files');
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction('files', mode);
      const request = ask(transaction.objectStore('files'));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

// A file is {name, bytes, about}, where about is what the engine said of it.
export const stored = () => inStore('readonly', (files) => files.get('games')).catch(() => undefined);

// store reports whether the browser took the file.
export const store = (file) => inStore('readwrite', (files) => files.put(file, 'games')).then(() => true, () => false);

export const forget = () => inStore('readwrite', (files) => files.delete('games')).catch(() => {});

export const describe = (bytes) => api.call('collection', { body: bytes });

const GONE = 410;
// sending is shared, so that stepping through moves sends a file once.
const sending = new Map();

export async function ask(file, path, request, options) {
  const post = () => api.post(path, { ...request, collection: file.about.collection }, options);
  try {
    return await post();
  } catch (error) {
    if (error.status !== GONE) throw error;
    if (!sending.has(file)) sending.set(file, describe(file.bytes).finally(() => sending.delete(file)));
    file.about = await sending.get(file);
    return post();
  }
}
