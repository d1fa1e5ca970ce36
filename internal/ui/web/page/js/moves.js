// Stepping through a game: the move list with its variations, and the buttons and keys.

import * as api from './api.js';
import { $, html, onClick, onKeys } from './dom.js';
import { newGame, positionAt, state, subscribe, update, view } from './store.js';
import { COLOURS, stepName } from './words.js';

const go = (node) => node && node !== state.node && update({ node }, 'replace');

function button(node, attributes, ...children) {
  const element = html('button', { type: 'button', ...attributes }, ...children, stepName(node.step));
  element.addEventListener('click', () => go(node));
  return element;
}

async function list(signal) {
  const line = state.node.line();
  const { colours } = await positionAt(line.at(-1), signal);
  const focused = $('moves').contains(document.activeElement);
  let number = 0;
  $('moves').replaceChildren(...line.slice(1).map((node, i) => {
    const colour = colours[i];
    const label = colour ? `${++number}. ${COLOURS[colour]} ${stepName(node.step)}` : 'Set-up';
    const alternatives = node.parent.children.filter((sibling) => sibling !== node);
    return html('li', {},
      button(node, { 'data-colour': colour, 'aria-label': label, 'aria-current': node === state.node }, html('small', {}, colour ? number : '')),
      ...alternatives.map((sibling) => button(sibling, { class: 'alternative', 'aria-label': `Instead: ${stepName(sibling.step)}` })));
  }));
  const current = $('moves').querySelector('[aria-current]');
  $('moves').scrollTop = current ? current.offsetTop - $('moves').clientHeight / 2 : 0;
  if (focused) current?.focus({ preventScroll: true });
}

subscribe(() => {
  if (state.mode !== 'analyse') return;
  const { parent, children } = state.node;
  for (const id of ['first', 'back', 'cut']) $(id).disabled = !parent;
  for (const id of ['next', 'last']) $(id).disabled = !children.length;
  $('play-on').disabled = view.position.winner !== null;
  const { black, white } = state.players;
  $('players').textContent = black || white ? `${black || COLOURS.black} – ${white || COLOURS.white}` : '';
  $('players').title = $('players').textContent;
  list(view.signal).catch(api.report);
});

const steps = {
  first: () => go(state.root),
  back: () => go(state.node.parent),
  next: () => go(state.node.line()[state.node.depth + 1]),
  last: () => go(state.node.line().at(-1)),
};
for (const [id, step] of Object.entries(steps)) onClick(id, step);

onKeys(() => state.mode === 'analyse', {
  Home: steps.first, ArrowLeft: steps.back, ',': steps.back, ArrowRight: steps.next, '.': steps.next, End: steps.last,
});

onClick('cut', () => {
  const node = state.node.remove();
  update({ node, played: state.played && Math.min(state.played, state.root.mainLine().length - 1) });
});

onClick('play-on', () => view.ready && newGame({ mode: 'play', you: view.position.player }, state.node.steps()));
