// The one copy of the page's state. Every change goes through update, which
// stores it, writes the address, asks the server for the position and tells the views.

import * as address from './address.js';
import * as api from './api.js';
import { notify, set } from './dom.js';
import * as library from './library.js';
import { toLine } from './lines.js';
import * as preferences from './preferences.js';
import { Node } from './tree.js';
import * as visits from './visits.js';
import { reword } from './words.js';
import * as work from './work.js';

// state is what address.read returns, with the game's id in the library, its review, whether the
// player has annotated it, and whether it is borrowed: loaded or linked to, with somebody else's settings.
export const state = {};

// view is the server's account of the state. While ready is false it describes the state before.
// tool is "edit" or "retry" while one of those has the board, until the next change that does not name it.
export const view = { ready: false, position: null, shape: null, signal: null, tool: null };

export let info;

const [listeners, watchers] = [[], []];
let pending = new AbortController();

// subscribe calls back whenever the view is ready. view.signal ends at the next change.
export const subscribe = (listener) => listeners.push(listener);

// watch calls back as soon as the state changes, even while the server is away.
export const watch = (watcher) => watchers.push(watcher);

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

// redraw has every view show the state again, and leaves any tool in hand.
export const redraw = (changes = {}) => update({ tool: view.tool, ...changes }, 'replace');

// here is the place shown: a game in the library, and an address in it.
export const here = () => ({ id: state.id, hash: address.write(state) });

// seen is the content of the library's game when this tab last read or wrote it.
let seen = null;

export const isInHand = (game) => game.id === state.id && work.content(game) === seen;

function keep() {
  const [game, stored] = [work.pack(state), library.get(state.id)];
  // Another tab has changed the game, so this one goes on in a copy.
  if (stored && work.content(stored) !== seen) state.id = library.newId();
  if (stored || !work.isEmpty(game)) library.put(state.id, game);
  seen = work.content(game);
}

function save(history) {
  keep();
  visits.record(here(), history);
}

// saveNotes stores what the player has just written.
export function saveNotes() {
  state.annotated = true;
  save('replace');
  if (!library.isStored(state.id)) notify('The browser’s storage is full or off, so your notes last only as long as this tab. Download the game to keep them.');
}

// offerUndo has shelf.js offer the way back to a place.
export function offerUndo(why, place = here(), verb = 'Undo') {
  const game = library.get(place.id);
  if (game && !work.isEmpty(game)) dispatchEvent(new CustomEvent('discard', { detail: { why, place, verb } }));
}

// setAside puts a copy among the earlier games, before a change to the moves that takes no note away.
export function setAside(why) {
  library.put(library.newId(), { ...work.pack(state), annotated: false });
  offerUndo(why);
}

// replaceGame goes on with another game, and leaves the one in hand in the library as it stands.
export function replaceGame(why, changes, left = here()) {
  const next = { ...state, review: null, annotated: false, ...changes };
  const packed = work.pack(next);
  // A file that is loaded again is the same game.
  const id = (next.record && library.idOf(packed)) || library.newId();
  if (id !== left.id) offerUndo(why, left);
  const stored = library.get(id);
  seen = work.content(packed);
  update({ ...next, id, ...(stored && { review: stored.review, annotated: stored.annotated }) });
}

export const ownSettings = () => preferences.settings(info);

// newGame keeps the settings of the game in hand, but for the level and swap rule of somebody else's.
export function newGame(why, changes = {}, steps = []) {
  const root = new Node();
  const node = steps.reduce((parent, step) => parent.add(step), root);
  const { level, swap } = state.borrowed ? ownSettings() : state;
  const handicap = (changes.you ?? state.you) === 'both' ? 0 : state.handicap;
  replaceGame(why, { root, node, played: node.depth, record: false, borrowed: false, level, swap, handicap, ...changes });
}

// stateAt reads a place, and notes what the library holds for it.
function stateAt({ id, hash }) {
  const stored = library.get(id);
  const found = work.withNotes(readAddress(hash), stored);
  seen = stored && work.content(stored);
  return { ...found, id };
}

export const readAddress = (hash, mode) => address.read(hash, info, ownSettings(), mode);

export const reopen = (place) => update(stateAt(place));

// wait ends the view of the state before, and returns the signal for the next.
function wait() {
  pending.abort();
  pending = new AbortController();
  Object.assign(view, { ready: false, signal: pending.signal });
  set(document.body, { 'data-ready': false });
  return pending.signal;
}

// lastShown is the place to return to if the server refuses the state.
let lastShown = null;

async function refresh() {
  const signal = wait();
  for (const watcher of watchers) watcher();
  try {
    const position = await positionAt(state.node, signal);
    const shape = await api.shape(position.game, position.size);
    signal.throwIfAborted();
    Object.assign(view, { ready: true, position, shape });
  } catch (error) {
    if (signal.aborted) return;
    explain(error);
    const [place, { game, size }] = [lastShown, info.defaults];
    lastShown = null;
    if (place) show(stateAt(place));
    else if (state.root.children.length || state.size !== size) show(stateAt({ id: library.newId(), hash: `#game=${game}&size=${size}` }));
    return;
  }
  lastShown = here();
  state.node.follow();
  for (const listener of listeners) listener();
  set(document.body, { 'data-ready': true });
}

function explain(error) {
  if (!(error instanceof api.Refusal || error instanceof SyntaxError)) throw error;
  notify(`This address cannot be shown: ${reword(error.message)}.`);
}

function show(next) {
  Object.assign(state, next);
  view.tool = null;
  refresh();
}

// check has the server try every line of a game from outside, and spell its size.
export async function check(next, signal) {
  next.size = (await api.shape(next.game, next.size)).size;
  if (next.root.children.length) await api.sgf({ game: next.game, size: next.size, ...toLine(next.root) }, signal);
  signal.throwIfAborted();
}

// followLink opens an address from outside. If the library has a game with just these moves and players, it is that game.
async function followLink(left, signal) {
  const next = work.withNotes(readAddress(location.hash));
  await check(next, signal);
  const packed = work.pack(next);
  const isIt = (game) => game.tree === packed.tree && address.hasPlayers(game.hash, next.root);
  const same = work.hasMoves(packed) && library.list().find(isIt);
  show(same ? stateAt({ id: same.id, hash: packed.hash }) : { ...next, id: library.newId(), borrowed: work.hasMoves(packed) });
  save('adopt');
  if (left && left.id !== state.id) offerUndo('Game replaced', left);
}

// visit shows a history entry, or else the address. One that cannot be shown is left as it is, so that a slip can be mended.
async function visit(entry, left) {
  notify();
  const signal = wait();
  try {
    if (!entry) return await followLink(left, signal);
    show(stateAt(entry));
    visits.record(here(), location.hash ? 'replace' : 'adopt');
  } catch (error) {
    if (signal.aborted) return;
    explain(error);
    show(state.root ? {} : stateAt({ id: library.newId(), hash: '' }));
  }
}

// inMode returns the changes that enter a mode. Play shows the game as it stands.
export const inMode = (mode) => (mode === 'play' ? { mode, node: gameLine().at(-1) } : { mode });

export async function start() {
  info = await api.info();
  const [[latest], inHand] = [library.list(), visits.inHand()];
  const revisit = () => visit(visits.current(), state.root && here());
  addEventListener('popstate', revisit);
  // A page that the browser froze may have missed changes to its game.
  addEventListener('pageshow', ({ persisted }) => persisted && revisit());

  // The other pages link back with only a mode, to the game that this tab had in hand.
  const mode = location.hash.match(/^#mode=(play|analyse|learn)$/)?.[1];
  if (mode && inHand) {
    await visit(inHand);
    return update(inMode(mode), 'replace');
  }
  if (location.hash && !mode) return visit(visits.current(), inHand);
  await visit(null);
  if (latest) offerUndo('Your last game is kept', latest, 'Open');
}
