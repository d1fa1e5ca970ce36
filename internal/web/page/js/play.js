// A game: the engine's replies, new game, undo, hint, and the next level.

import * as api from './api.js';
import { $, onClick, onKeys, set } from './dom.js';
import { rememberSettings } from './preferences.js';
import { advise, stall } from './status.js';
import { info, newGame, ownSettings, positionAt, request, state, subscribe, update, view } from './store.js';
import { againstEngine, board, enginesTurn, handicapLeft, layer, play, swapRule, yourColour, yourTurn } from './table.js';
import { levelName, stepName } from './words.js';

const ask = (level, ...steps) =>
  api.move({ ...request(), moves: [...state.node.steps(), ...steps], swap: swapRule(), level }, view.signal);

async function reply() {
  const { signal } = view;
  try {
    const { move } = await ask(state.level);
    signal.throwIfAborted();
    play(move, 'replace'); // so that Back takes back the reply together with the move before it
  } catch (error) {
    if (!signal.aborted) stall();
    throw error;
  }
}

// lastChoice returns the last move or handicap stone of a person's, or null.
async function lastChoice(signal) {
  for (let node = state.node; node.parent && !state.record; node = node.parent) {
    if (!node.isMove) return node.depth <= state.handicap ? node : null;
    if (state.you === 'both' || (await positionAt(node.parent, signal)).player === state.you) return node;
  }
  return null;
}

async function undo() {
  const node = await lastChoice(view.signal);
  // A move with notes stays, as a variation.
  if (node) update({ node: node.hasNotes() ? node.parent : node.remove() });
}

async function hint() {
  if (!yourTurn() || $('hint').hasAttribute('aria-busy')) return;
  const { signal } = view;
  set($('hint'), { 'aria-busy': true });
  advise('Looking for a good move…');
  try {
    const { move } = await ask('hard', ...(handicapLeft() ? [`pl:${yourColour()[0]}`] : []));
    signal.throwIfAborted();
    const name = stepName(move);
    if (board.cells.has(name)) layer('engine', new Map([[name, { kind: 'hint' }]]));
    else if ($(name)) set($(name), { 'data-hinted': true });
    advise(`Hint: ${name}`);
  } finally {
    set($('hint'), { 'aria-busy': false });
  }
}

// offerLevel suggests the level above after a win, and the one below after a loss.
function offerLevel() {
  const { winner } = view.position;
  const won = winner === yourColour();
  const placeOf = (name) => info.places[name] ?? Number(name);
  const wanted = placeOf(state.level) + (won ? 1 : -1);
  const level = winner && againstEngine() && [...info.ladder, ...info.levels].find((name) => placeOf(name) === wanted);
  $('hint').hidden = Boolean(level);
  set($('next-level'), { hidden: !level, value: level, 'data-up': won, title: won ? 'Play a level up' : 'Play a level down' });
  if (level) $('next-level-name').textContent = levelName(level);
}

subscribe(() => {
  if (state.mode !== 'play') return;
  $('hint').disabled = !yourTurn();
  offerLevel();
  lastChoice(view.signal).then((node) => ($('undo').disabled = !node), api.report);
  if (enginesTurn()) reply().catch(api.report);
});

const actions = { u: () => undo().catch(api.report), h: () => hint().catch(api.report) };
onClick('new-game', () => newGame('New game', state.borrowed ? ownSettings() : {}));
onClick('next-level', () => {
  const level = $('next-level').value;
  rememberSettings({ level }, info);
  newGame(`New game: ${levelName(level)}`, { level });
});
onClick('undo', actions.u);
onClick('hint', actions.h);
onKeys(() => state.mode === 'play', actions);
