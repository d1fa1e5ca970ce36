// A game: the engine's replies, new game, undo and hint.

import * as api from './api.js';
import { $, onClick, onKeys, set } from './dom.js';
import { advise, stall } from './status.js';
import { newGame, positionAt, request, state, subscribe, update, view } from './store.js';
import { board, enginesTurn, play, yourTurn } from './table.js';
import { stepName } from './words.js';

const ask = (level) => api.move({ ...request(), swap: state.swap, level }, view.signal);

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

// lastChoice returns the position in which a person last moved, or null.
async function lastChoice(signal) {
  for (let node = state.node; node.parent && stepName(node.step) !== 'set-up'; node = node.parent) {
    if (state.you === 'both' || (await positionAt(node.parent, signal)).player === state.you) return node;
  }
  return null;
}

async function undo() {
  const node = await lastChoice(view.signal);
  if (node) update({ node: node.remove() });
}

async function hint() {
  if (!yourTurn() || $('hint').hasAttribute('aria-busy')) return;
  const { signal } = view;
  set($('hint'), { 'aria-busy': true });
  advise('Looking for a good move…');
  try {
    const { move } = await ask('hard');
    signal.throwIfAborted();
    const name = stepName(move);
    if (board.cells.has(name)) board.annotate(new Map([[name, { kind: 'hint' }]]));
    else if ($(name)) set($(name), { 'data-hinted': true });
    advise(`Hint: ${name}`);
  } finally {
    set($('hint'), { 'aria-busy': false });
  }
}

subscribe(() => {
  if (state.mode !== 'play') return;
  $('hint').disabled = !yourTurn();
  lastChoice(view.signal).then((node) => ($('undo').disabled = !node), api.report);
  if (enginesTurn()) reply().catch(api.report);
});

const actions = { u: () => undo().catch(api.report), h: () => hint().catch(api.report) };
onClick('new-game', newGame);
onClick('undo', actions.u);
onClick('hint', actions.h);
onKeys(() => state.mode === 'play', actions);
