// The server's JSON API (docs/api.md). Calls wait out a busy or absent server.

import { notify } from './dom.js';
import { reword } from './words.js';

// Refusal is the server's word on a request that trying again will not mend.
export class Refusal extends Error {}

// A static site (docs/install.md) has no server. Its pages name a module that
// answers in place of fetch, from an engine in this browser.
const local = document.querySelector('meta[name=hexane-engine]')?.content;
const transport = local ? import(new URL(local, document.baseURI)) : { fetch: (...args) => fetch(...args) };

const AWAY = local
  ? 'The engine could not be loaded, or has stopped. Your game is safe. Trying again…'
  : 'hexane is not answering. Your game is safe, and goes on when the server is back.';
const BUSY = 'The engine is busy with other searches. Waiting for a turn…';

const TOO_LARGE = { error: 'the request is too large for the server' };
// TRANSIENT are the statuses with which a proxy says to try again.
const TRANSIENT = [408, 429, 502, 504];

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const announce = (state) => dispatchEvent(new CustomEvent('engine', { detail: state }));

export async function call(path, { body, signal, quiet, read = (response) => response.json() } = {}) {
  let waited = false;
  try {
    for (;;) {
      let trouble = BUSY;
      try {
        const response = await (await transport).fetch(`api/${path}`, { method: body === undefined ? 'GET' : 'POST', body, signal });
        if (response.ok) {
          announce('ready');
          return await read(response);
        }
        // An answer that is not hexane's comes from a proxy, and only its limit on size will still hold later.
        const { error } = response.status === 413 ? await response.json().catch(() => TOO_LARGE) : await response.json();
        if (typeof error !== 'string' || TRANSIENT.includes(response.status)) trouble = AWAY;
        else if (response.status !== 503) throw Object.assign(new Refusal(error), { status: response.status });
      } catch (error) {
        // fetch reports a lost connection as a TypeError, and a reply that is not JSON gives a SyntaxError.
        if (!(error instanceof TypeError || error.name === 'SyntaxError')) throw error;
        trouble = AWAY;
      }
      signal?.throwIfAborted();
      announce(trouble === AWAY ? 'away' : 'busy');
      if (!quiet) {
        waited = true;
        notify(trouble);
      }
      await pause(1000);
    }
  } finally {
    if (waited) notify();
  }
}

export const post = (path, request, options) => call(path, { body: JSON.stringify(request), ...options });

// report shows why a call failed, unless the page itself called it off.
export function report(error) {
  if (error.name === 'AbortError') return;
  if (!(error instanceof Refusal)) throw error;
  notify(reword(error.message));
}

export const info = () => call('info');

const shapes = new Map();

export async function shape(game, size = '') {
  const query = String(new URLSearchParams({ game, size }));
  if (!shapes.has(query)) shapes.set(query, await call(`shape?${query}`));
  return shapes.get(query);
}

export const position = (request, signal) => post('position', request, { signal });

export const move = (request, signal) => post('move', request, { signal });

// stream calls onResult with the newest result of a long call, each time more arrive.
export function stream(path, request, { signal, quiet }, onResult) {
  const read = async (response) => {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      signal.throwIfAborted();
      const lines = (rest + part.value).split('\n');
      rest = lines.pop();
      if (!lines.length) continue;
      const result = JSON.parse(lines.at(-1));
      if (result.error) throw new Refusal(result.error);
      onResult(result);
    }
  };
  return post(path, request, { signal, quiet, read });
}

export const analyze = (...args) => stream('analyze', ...args);

export const importRecord = (body, query, signal) => call(`import?${new URLSearchParams(query)}`, { body, signal });

export const sgf = (record, signal) => post('sgf', record, { signal, read: (response) => response.blob() });
