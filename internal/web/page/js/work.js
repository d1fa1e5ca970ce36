// A game as data that can be stored: its address, and what is too long for one.
// That is its notes, which are a record's properties, and its review.

import * as address from './address.js';
import * as tree from './tree.js';

const VERSION = 2;

export function pack(state) {
  const { text, nodes } = tree.write(state.root);
  const notes = nodes.flatMap(({ properties, joined, forfeit }, index) =>
    (properties.length || joined || forfeit ? [{ index, properties, joined, forfeit }] : []));
  const annotated = state.annotated || nodes.some((node) => node.values('C').length > 0);
  const { game, size, review, borrowed } = state;
  return structuredClone({ v: VERSION, hash: address.write(state), tree: `${game} ${size} ${text}`, notes, review, annotated, borrowed });
}

// withNotes completes the state at an address with a stored game's notes and review. The address may be of an
// earlier or a later time, so a line that it lacks is added as a variation if there are notes on it.
export function withNotes(state, work) {
  if (!work) return { ...state, review: null, annotated: false, borrowed: state.record };
  const nodes = tree.read(work.tree.split(' ')[2]);
  for (const { index, properties, joined, forfeit } of structuredClone(work.notes)) {
    Object.assign(nodes[index], { properties, joined, forfeit });
  }
  copyNotes(nodes, state.root);
  return { ...state, review: work.review ?? null, annotated: work.annotated, borrowed: work.borrowed };
}

// copyNotes takes a tree's nodes with each parent before its children.
function copyNotes(nodes, root) {
  const wanted = new Set();
  for (const node of nodes.toReversed()) if (node.properties.length || wanted.has(node)) wanted.add(node).add(node.parent);
  const twins = new Map([[nodes[0], root]]);
  for (const node of nodes) {
    const twin = twins.get(node);
    if (!twin) continue;
    Object.assign(twin, { properties: node.properties, joined: node.joined, forfeit: node.forfeit });
    const free = [...twin.children];
    for (const child of node.children) {
      const place = free.findIndex((other) => other.step === child.step);
      if (place >= 0) twins.set(child, free.splice(place, 1)[0]);
      else if (wanted.has(child) || child.joined) twins.set(child, twin.add(child.step));
    }
  }
}

const isWhole = (work) => typeof work.hash === 'string' && typeof work.tree === 'string' && Array.isArray(work.notes);

export const isWork = (work) => work?.v === VERSION && isWhole(work);
export const hasMoves = (work) => !work.tree.endsWith(' ');
export const isEmpty = (work) => !hasMoves(work) && !work.notes.length;

// content is the same for two works with the same moves and notes.
export const content = (work) => work.tree + JSON.stringify(work.notes);

// fromVersion1 returns null for anything else. That version did not say who wrote the notes, so all count as the player's.
export const fromVersion1 = (work) =>
  (work?.v === 1 && isWhole(work) ? { ...work, v: VERSION, annotated: work.notes.length > 0, borrowed: false } : null);
