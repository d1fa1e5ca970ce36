// The browser's history. An entry is {v, id, hash}: a game in the library, and an address in it.
// Only while storage refuses the game does the entry carry a copy, so that a reload finds its notes.

import * as library from './library.js';
import { session } from './storage.js';
import * as work from './work.js';

const VERSION = 2;

let retry;

// record writes the entry for what the tab shows. how is "push" or "replace", or "adopt" to leave the address as it was typed.
export function record({ id, hash }, how) {
  clearTimeout(retry);
  const entry = { v: VERSION, id, hash, ...(library.isStored(id) ? {} : { copy: library.get(id) }) };
  session.set('work', entry);
  const before = history.state;
  if (before?.id === id && before.hash === hash && !before.copy && !entry.copy && location.hash === hash) return;
  try {
    if (how === 'push' && before?.hash !== hash) history.pushState(entry, '', hash);
    else history.replaceState(entry, '', how === 'adopt' ? location.href : hash);
  } catch {
    retry = setTimeout(record, 1000, { id, hash }, how); // browsers ration changes of address
  }
}

// In version 1 each entry was a whole game.
function read(entry) {
  const old = work.fromVersion1(entry);
  if (old) return { id: library.add(old), hash: old.hash };
  if (entry?.v !== VERSION || typeof entry.hash !== 'string') return null;
  library.recover(entry.id, entry.copy);
  return entry;
}

// current returns the entry shown, or null at an address that came from outside.
export function current() {
  clearTimeout(retry);
  return read(history.state);
}

// inHand returns the entry that this tab last showed, if any.
export const inHand = () => read(session.get('work'));
