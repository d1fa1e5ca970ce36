// The board that is played on: fits it to the screen, and turns clicks, taps and keys into moves.

import { Board } from './board.js';
import { $, announce, onClick, onKeys, set } from './dom.js';
import { centreCell, layOut, neighbourTowards } from './geometry.js';
import { state, subscribe, update, view } from './store.js';
import { about } from './words.js';

export const board = new Board($('board'));

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// cursor is the one cell in the tab order.
let cursor;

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

function moveCursor(cell, focus) {
  const from = cursor;
  cursor = cell;
  set(cursor.node, { tabindex: 0 });
  if (focus) cursor.node.focus();
  if (from !== cursor) from?.node.removeAttribute('tabindex');
}

// turnsBetter reports whether standing the board on end gives clearly larger cells.
function turnsBetter(shape) {
  const [width, height] = [$('table').clientWidth, parseFloat(getComputedStyle(board.root).maxHeight)];
  const scale = ({ box }) => Math.min(width / box.width, height / box.height);
  return !shape.upright && scale(layOut(shape, true)) > 1.15 * scale(layOut(shape, false));
}

function render() {
  const { shape, position } = view;
  const turned = turnsBetter(shape);
  if (shape !== board.shape || turned !== board.turned) {
    const focused = board.root.contains(document.activeElement);
    board.draw(shape, turned);
    set(board.root, { 'aria-label': `${about(shape.game).title} board, size ${shape.size}` });
    moveCursor(centreCell([...board.cells.values()]), focused);
  }
  board.show(position, yourTurn());
}

subscribe(() => {
  if (state.mode === 'learn') return;
  render();
  board.annotate();
});

addEventListener('resize', () => {
  if (view.ready && state.mode !== 'learn') render();
});

// A click leaves the focus off the board, so that in analysis the arrows still step through the game.
board.root.addEventListener('mousedown', (event) => {
  event.preventDefault();
  document.activeElement?.blur();
});

board.root.addEventListener('click', (event) => {
  const name = event.target.closest('.cell')?.dataset.cell;
  if (!name) return;
  moveCursor(board.cells.get(name));
  place(name);
});

board.root.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in ARROWS) {
    moveCursor(neighbourTowards([...board.cells.values()], cursor, ...ARROWS[event.key]), true);
  } else if (event.key === 'Enter' || event.key === ' ') {
    place(cursor.name);
  } else {
    return;
  }
  event.preventDefault();
});

onKeys(() => state.mode === 'play' && cursor, Object.fromEntries(Object.keys(ARROWS).map((key) => [key, () => cursor.node.focus()])));

onClick('swap', () => yourTurn() && play(view.position.swap));
onClick('pass', () => yourTurn() && play('pass'));
