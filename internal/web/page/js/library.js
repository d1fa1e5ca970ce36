// The one home of each game and its notes. History entries and tabs hold only its id.

import { local } from './storage.js';
import * as work from './work.js';

// MOST_PLAIN is how many games are kept besides the annotated ones, which stay until they are removed.
const MOST_PLAIN = 20;
const KEY = 'game-';

// unstored has the games that storage refused.
const unstored = new Map();
let lastSaved = 0;

export const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

export function get(id) {
  const stored = local.get(KEY + id);
  const copies = [unstored.get(id), work.isWork(stored) && stored].filter(Boolean);
  return copies.sort((a, b) => b.saved - a.saved)[0] ?? null;
}

export const isStored = (id) => !unstored.has(id);

function write(id, game) {
  if (local.set(KEY + id, game)) unstored.delete(id);
  else unstored.set(id, game);
}

export function put(id, game) {
  const isNew = !get(id);
  lastSaved = Math.max(lastSaved + 1, Date.now());
  write(id, { ...game, saved: lastSaved });
  if (isNew) for (const old of all().filter((other) => !other.annotated).slice(MOST_PLAIN)) remove(old.id);
}

// recover takes back a copy that was held elsewhere while storage refused it, unless a later one is here.
export function recover(id, game) {
  if (work.isWork(game) && game.saved > (get(id)?.saved ?? 0)) write(id, game);
}

export function remove(id) {
  unstored.delete(id);
  local.remove(KEY + id);
}

function all() {
  const ids = new Set([...unstored.keys(), ...local.keys().filter((key) => key.startsWith(KEY)).map((key) => key.slice(KEY.length))]);
  return [...ids].map((id) => ({ ...get(id), id })).filter(work.isWork).sort((a, b) => b.saved - a.saved);
}

// idOf returns the id of a game with the same moves and notes, if there is one.
export const idOf = (game) => all().find((other) => work.content(other) === work.content(game))?.id;

// add puts a game in, unless it is there already, and returns its id.
export function add(game) {
  const found = idOf(game);
  const id = found ?? newId();
  if (!found || (game.review && !get(id).review)) put(id, game);
  return id;
}

// upgrade moves in what version 1 stored: a shelf of games, the latest first, and the game last in hand.
function upgrade() {
  for (const key of ['shelf', 'work']) {
    const stored = local.get(key);
    const games = [stored].flat().map(work.fromVersion1).filter(Boolean).reverse();
    if (games.length && games.map(add).every(isStored)) local.remove(key);
  }
}

// list returns the games with their ids, the latest first. A tab of an earlier release may have written since the last time.
export function list() {
  upgrade();
  return all().filter((game) => !work.isEmpty(game));
}
