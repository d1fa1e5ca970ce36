// Rules and tips. The text is learn.html; its figures are positions that the server works out.

import * as api from './api.js';
import { Board } from './board.js';
import { $, set, svg } from './dom.js';
import { look } from './preferences.js';
import { recolour } from './words.js';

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
  const response = await fetch('learn.html');
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const text = recolour(await response.text());
  $('learn').replaceChildren(...new DOMParser().parseFromString(text, 'text/html').body.children);
  await Promise.all([...$('learn').querySelectorAll('figure')].map(illustrate));
}

// built is for the stones that builtFor names.
let [built, builtFor] = [null, null];

// showLessons resolves once the lessons are on the page.
export function showLessons() {
  if (builtFor !== look.stones) [built, builtFor] = [null, look.stones];
  built ??= build().catch(() => {
    built = null;
    $('learn').textContent = 'The lessons could not be loaded. Is hexane still running?';
  });
  return built;
}
