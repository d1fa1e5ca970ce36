// Work in hand, as data that can be stored: the address, and what is too long for
// one. That is a record's properties, and the game's review.

import * as address from './address.js';
import * as tree from './tree.js';

const VERSION = 1;
// A static host's other pages share the storage.
const PREFIX = 'hexane-';

export function pack(state) {
  const { text, nodes } = tree.write(state.root);
  const notes = nodes.flatMap(({ properties, joined, forfeit }, index) =>
    (properties.length || joined || forfeit ? [{ index, properties, joined, forfeit }] : []));
  return { v: VERSION, hash: address.write(state), tree: `${state.game} ${state.size} ${text}`, notes, review: state.review };
}

// unpack returns the state at an address, with the notes of the first stored work that has the same tree.
export function unpack(hash, stored, info) {
  const { state, nodes } = address.read(hash, info);
  const [{ tree: mine }, names] = [pack(state), state.root.properties];
  const work = stored.find((other) => isWork(other) && other.tree === mine);
  for (const { index, properties, joined, forfeit } of structuredClone(work?.notes ?? [])) {
    Object.assign(nodes[index], { properties, joined, forfeit });
  }
  for (const { name, values: [text] } of names) {
    if (state.root.values(name)[0] !== text) state.root.setValue(name, text);
  }
  return { ...state, review: work?.review ?? null };
}

export const isWork = (work) => work?.v === VERSION && typeof work.hash === 'string' && typeof work.tree === 'string' && Array.isArray(work.notes);
export const isEmpty = (work) => work.tree.endsWith(' ') && !work.notes.length;
export const isSame = (a, b) => a.tree === b.tree && JSON.stringify(a.notes) === JSON.stringify(b.notes);

// Storage can be full or switched off. The page then keeps only what is in its history.

export function fetchStored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(PREFIX + key));
  } catch {
    return null;
  }
}

export function store(storage, key, value) {
  try {
    window[storage].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
