// The one copy of the page's state. Every change goes through update, which
// writes the address, asks the server for the position and tells the views.

import * as address from './address.js';
import * as api from './api.js';
import { notify, set } from './dom.js';
import { Node } from './tree.js';

// state is what address.read returns.
export const state = {};

// view is the server's account of the state. While ready is false it describes the state before.
export const view = { ready: false, position: null, shape: null, signal: null };

export let info;

const listeners = [];
let work = new AbortController();
// fallbacks are the addresses to try, last first, when the state is refused.
let fallbacks = [''];

// subscribe calls back whenever the view is ready. view.signal ends at the next change.
export const subscribe = (listener) => listeners.push(listener);

export const request = (node = state.node) => ({ game: state.game, size: state.size, moves: node.steps() });

const MOST_NOTES = 3000;
const notes = new Map();

// known returns what has been learnt about a node's position. It outlives the
// tree, which Back and Forward build afresh.
export function known(node) {
  const key = `${state.game} ${state.size}${node.key}`;
  if (!notes.has(key)) {
    if (notes.size >= MOST_NOTES) notes.delete(notes.keys().next().value);
    notes.set(key, {});
  }
  return notes.get(key);
}

export async function positionAt(node, signal) {
  const facts = known(node);
  facts.position ??= await api.position(request(node), signal);
  signal.throwIfAborted();
  return facts.position;
}

// update changes the state. history is "push" for a change that Back should undo.
export function update(changes, history = 'push') {
  notify();
  Object.assign(state, changes);
  remember(history);
  refresh();
}

export function newGame(changes = {}, steps = []) {
  const root = new Node();
  const node = steps.reduce((parent, step) => parent.child(step), root);
  update({ root, node, played: null, players: {}, ...changes });
}

let retry;

function remember(how) {
  clearTimeout(retry);
  const hash = address.write(state);
  if (hash === location.hash) return;
  try {
    history[`${how}State`](null, '', hash);
  } catch {
    retry = setTimeout(remember, 1000, how); // browsers ration changes of address
  }
}

async function refresh() {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  Object.assign(view, { ready: false, signal });
  set(document.body, { 'data-ready': false });
  try {
    state.size ||= (await api.shape(state.game)).size;
    const position = await positionAt(state.node, signal);
    const shape = await api.shape(position.game, position.size);
    signal.throwIfAborted();
    Object.assign(view, { ready: true, position, shape });
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof api.Refusal)) throw error;
    return fallBack(error);
  }
  fallbacks = ['', address.write(state)];
  state.node.follow();
  for (const listener of listeners) listener();
  set(document.body, { 'data-ready': true });
}

// fallBack returns to the last state that worked. It leaves the address, so that a slip can be mended.
function fallBack(error) {
  notify(`This address cannot be shown: ${error.message}.`);
  const hash = fallbacks.pop();
  if (hash !== undefined) visit(hash);
}

function visit(hash) {
  try {
    Object.assign(state, address.read(hash, info));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return fallBack(error);
  }
  refresh();
}

export async function start() {
  info = await api.info();
  addEventListener('popstate', () => {
    notify();
    visit(location.hash);
  });
  visit(location.hash);
}
