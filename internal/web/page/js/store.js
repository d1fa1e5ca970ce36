// The one copy of the page's state. Every change goes through update, which
// writes the address, asks the server for the position and tells the views.

import * as api from './api.js';
import { notify, set } from './dom.js';
import { Node } from './tree.js';
import { reword } from './words.js';
import * as work from './work.js';

// state is what work.unpack returns.
export const state = {};

// view is the server's account of the state. While ready is false it describes the state before.
// tool is "edit" or "retry" while one of those has the board, until the next change that does not name it.
export const view = { ready: false, position: null, shape: null, signal: null, tool: null };

export let info;

const listeners = [];
let pending = new AbortController();
// fallbacks are the works to try, last first, when the state is refused.
let fallbacks = [{ hash: '' }];

// subscribe calls back whenever the view is ready. view.signal ends at the next change.
export const subscribe = (listener) => listeners.push(listener);

export const request = (node = state.node) => ({ game: state.game, size: state.size, moves: node.steps() });

// gameLine is the game itself, without what has been tried after its end.
export const gameLine = () => state.root.mainLine().slice(0, state.played + 1);

// leftGameAt returns the last node of the game on the way to the one shown, or null if that one is in the game.
export function leftGameAt() {
  const game = gameLine();
  const node = state.node.path().findLast((other) => game[other.depth] === other);
  return node === state.node || !state.played ? null : node;
}

const MOST_FACTS = 3000;
const facts = new Map();

export const positionKey = (node) => `${state.game} ${state.size}${node.key}`;

// known returns what has been learnt about a node's position. It outlives the
// tree, which Back and Forward build afresh.
export function known(node) {
  const key = positionKey(node);
  if (!facts.has(key)) {
    if (facts.size >= MOST_FACTS) facts.delete(facts.keys().next().value);
    facts.set(key, {});
  }
  return facts.get(key);
}

export const knownAfter = (node, move) => facts.get(`${positionKey(node)},${move}`);

export async function positionAt(node, signal) {
  const learnt = known(node);
  learnt.position ??= await api.position(request(node), signal);
  signal.throwIfAborted();
  return learnt.position;
}

// update changes the state. history is "push" for a change that Back should undo.
export function update({ tool = null, ...changes }, history = 'push') {
  notify();
  Object.assign(state, changes);
  if (state.mode === 'play') state.played = state.node.promote().depth;
  view.tool = tool;
  save(history);
  refresh();
}

// discard says that some of the work in hand is about to go, and why. shelf.js keeps it.
export const discard = (why) => dispatchEvent(new CustomEvent('discard', { detail: { why, lost: work.pack(state) } }));

export function newGame(why, changes = {}, steps = []) {
  discard(why);
  const root = new Node();
  const node = steps.reduce((parent, step) => parent.add(step), root);
  update({ root, node, played: node.depth, record: false, review: null, ...changes });
}

export const reopen = (stored) => update(work.unpack(stored.hash, [stored], info));

let retry;

// save stores the state. By itself it is for a change that leaves the position as it is.
export function save(how = 'replace') {
  clearTimeout(retry);
  const packed = work.pack(state);
  work.store('sessionStorage', 'work', packed);
  work.store('localStorage', 'work', packed);
  try {
    history[packed.hash === location.hash ? 'replaceState' : `${how}State`](packed, '', packed.hash);
  } catch {
    retry = setTimeout(save, 1000, how); // browsers ration changes of address
  }
}

async function refresh() {
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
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
  fallbacks = [{ hash: '' }, work.pack(state)];
  state.node.follow();
  for (const listener of listeners) listener();
  set(document.body, { 'data-ready': true });
}

// fallBack returns to the last state that worked. It leaves the address, so that a slip can be mended.
function fallBack(error) {
  notify(`This address cannot be shown: ${reword(error.message)}.`);
  const last = fallbacks.pop();
  if (last) visit(last.hash, [last]);
}

function visit(hash, stored) {
  try {
    Object.assign(state, work.unpack(hash, stored, info));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return fallBack(error);
  }
  view.tool = null;
  refresh();
}

// inMode returns the changes that enter a mode. Play shows the game as it stands.
export const inMode = (mode) => (mode === 'play' ? { mode, node: gameLine().at(-1) } : { mode });

export async function start() {
  info = await api.info();
  const [inTab, latest] = ['sessionStorage', 'localStorage'].map((storage) => work.fetchStored(storage, 'work'));
  addEventListener('popstate', () => {
    notify();
    visit(location.hash, [history.state, work.fetchStored('sessionStorage', 'work')]);
  });
  // The other pages link back with only a mode, to the work that this tab had in hand.
  const mode = location.hash.match(/^#mode=(play|analyse|learn)$/)?.[1];
  if (mode && work.isWork(inTab)) {
    visit(inTab.hash, [inTab]);
    return update(inMode(mode), 'replace');
  }
  visit(location.hash, [history.state, inTab, latest]);
  if (work.isWork(latest) && !work.isSame(latest, work.pack(state))) {
    dispatchEvent(new CustomEvent('discard', { detail: { why: !location.hash && 'Your last game is kept', lost: latest, verb: 'Open' } }));
  }
}
