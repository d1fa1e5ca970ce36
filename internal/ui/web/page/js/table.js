// The board that is played on: fits it to the screen, and turns clicks, taps and keys into moves.

import { $, announce, onClick, onKeys } from './dom.js';
import { ARROWS, PlayableBoard } from './playable.js';
import { state, subscribe, update, view } from './store.js';

export const board = new PlayableBoard($('board'), place);

export const enginesTurn = () =>
  state.mode === 'play' && !view.position.winner && state.you !== 'both' && state.you !== view.position.player;

export const yourTurn = () => view.ready && !view.position.winner && !enginesTurn();

// play makes a step. In a game it is the main line; in analysis it may start a variation.
export function play(step, history) {
  const node = state.node.child(step);
  update({ node: state.mode === 'play' ? node.promote() : node }, history);
}

function place(name) {
  const { position } = view;
  if (!yourTurn()) return;
  if (!position.legal.includes(name)) return announce(`${board.cells.get(name).node.getAttribute('aria-label')}: not playable.`);
  // The stone shows before the server has answered.
  board.annotate();
  board.show({ ...position, [position.stone]: [...position[position.stone], name], last: name });
  play(name);
}

subscribe(() => {
  if (state.mode === 'learn') return;
  board.present(view.shape, view.position, yourTurn());
  board.annotate();
});

onKeys(() => state.mode === 'play', Object.fromEntries(Object.keys(ARROWS).map((key) => [key, () => board.focus()])));

onClick('swap', () => yourTurn() && play(view.position.swap));
onClick('pass', () => yourTurn() && play('pass'));
