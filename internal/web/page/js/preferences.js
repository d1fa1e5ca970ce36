// What the player has chosen, kept for the next visit: the settings of a new game, and the look of the board.

import { local } from './storage.js';

const VERSION = 1;

// The first of each is the default.
export const LOOKS = {
  stones: ['red-blue', 'black-white'],
  coordinates: ['two', 'four', 'none'],
  guides: ['dots', 'rings', 'none'],
  numbers: ['off', 'on'],
};

// TURNS is how many steps make a full turn of the board.
export const TURNS = 12;

let kept = { v: VERSION };

// read looks again each time, since another tab may have written.
function read() {
  const stored = local.get('preferences');
  if (stored?.v === VERSION && !kept.unstored) kept = stored;
  return kept;
}

function change(part, changes) {
  const { unstored: _, ...before } = read();
  kept = { ...before, [part]: { ...before[part], ...changes } };
  const newer = local.get('preferences')?.v > VERSION;
  if (newer || !local.set('preferences', kept)) kept.unstored = true;
}

// settings returns the game, size, level and swap rule of the player's own games. Each choice is kept with the
// server's default that it overruled, so that a server started with other flags has its way.
export function settings({ defaults, games, levels, ladder }) {
  const chosen = (name, allowed) => {
    const { value, over } = read().settings?.[name] ?? {};
    return over === flag(defaults, name) && allowed(value) ? value : flag(defaults, name);
  };
  const [game, size] = chosen('board', (board) => typeof board === 'string' && games.includes(board.split(' ')[0])).split(' ');
  return {
    game,
    size,
    level: chosen('level', (level) => [...levels, ...ladder].includes(level)),
    swap: chosen('swap', (swap) => typeof swap === 'boolean'),
  };
}

// A size means nothing without its game, so the two are one choice.
const flag = (from, name) => (name === 'board' ? from.size && `${from.game} ${from.size}` : from[name]);

export function rememberSettings(chosen, { defaults }) {
  const names = ['board', 'level', 'swap'].filter((name) => flag(chosen, name) !== undefined);
  change('settings', Object.fromEntries(names.map((name) => [name, { value: flag(chosen, name), over: flag(defaults, name) }])));
}

// look has a choice for each of LOOKS, and turns: by game, the steps clockwise. A game with none is fitted to the screen.
export const look = { turns: {} };

function readLook() {
  const { look: chosen, turns } = read();
  for (const [name, allowed] of Object.entries(LOOKS)) look[name] = allowed.includes(chosen?.[name]) ? chosen[name] : allowed[0];
  look.turns = Object.fromEntries(Object.entries(turns ?? {}).filter(([, turn]) => Number.isInteger(turn) && turn >= 0 && turn < TURNS));
  document.documentElement.dataset.stones = look.stones;
}

export function rememberLook(changes) {
  change('look', changes);
  readLook();
}

export function rememberTurn(game, turn) {
  change('turns', { [game]: turn });
  readLook();
}

readLook();
