// Rules and tips. The text is learn.html; its figures are positions that the server works out.

import * as api from './api.js';
import { Board } from './board.js';
import { $, set, svg } from './dom.js';

async function illustrate(figure) {
  const { game = 'hex', size = '', moves, shade } = figure.dataset;
  const [shape, position] = await Promise.all([api.shape(game, size), api.position({ game, size, moves: moves.split(',') })]);
  const board = new Board(svg('svg', { class: 'board', 'aria-hidden': true }), { picture: true });
  board.draw(shape);
  board.show({ ...position, last: null, legal: shape.cells.map((cell) => cell.name) });
  board.annotate(new Map(shade?.split(',').map((name) => [name, { kind: 'shade' }])));
  set(figure, { role: 'img' }).append(board.root);
}

async function build() {
  const text = await (await fetch('learn.html')).text();
  $('learn').replaceChildren(...new DOMParser().parseFromString(text, 'text/html').body.children);
  await Promise.all([...$('learn').querySelectorAll('figure')].map(illustrate));
}

let built;

// showLessons resolves once the lessons are on the page.
export function showLessons() {
  built ??= build().catch(() => {
    built = null;
    $('learn').textContent = 'The lessons could not be loaded. Is hexane still running?';
  });
  return built;
}
