// Puzzles from the players' own games: a list of {player, collection, searched, puzzles}.

import { local } from './storage.js';

const [KEY, VERSION] = ['own-puzzles', 1];

export function all() {
  const stored = local.get(KEY);
  return stored?.v === VERSION && Array.isArray(stored.sets) ? stored.sets : [];
}

// of returns a player's puzzles, and how many of their games in this file have been searched.
export function of(player, collection) {
  const set = all().find((other) => other.player === player);
  return { player, collection, searched: set?.collection === collection ? set.searched : 0, puzzles: set?.puzzles ?? [] };
}

// add notes one more game's puzzles, and reports whether they were stored. It leaves a later release's alone.
export function add(set, found) {
  const puzzles = [...set.puzzles, ...found.filter(({ id }) => !set.puzzles.some((known) => known.id === id))];
  const sets = [{ ...set, searched: set.searched + 1, puzzles }, ...all().filter((other) => other.player !== set.player)];
  return !(local.get(KEY)?.v > VERSION) && local.set(KEY, { v: VERSION, sets });
}

export const forget = () => local.remove(KEY);
