// The choices beside the board. A new game or size starts afresh; the rest apply to the game in hand.

import * as api from './api.js';
import { $, html, onClick } from './dom.js';
import { info, newGame, state, subscribe, update, view } from './store.js';
import { about, capital } from './words.js';

// choices shows radio buttons for a list of [value, ...label], and keeps them while the list is the same.
function choices(id, options, chosen) {
  const group = $(id);
  const key = JSON.stringify(options.map(([value, ...label]) => [value, label.at(-1)]));
  if (group.dataset.key !== key) {
    group.dataset.key = key;
    group.replaceChildren(...options.map(([value, ...label]) =>
      html('label', { 'data-value': value }, html('input', { type: 'radio', name: id, value }), ...label)));
  }
  for (const input of group.querySelectorAll('input')) input.checked = input.value === chosen;
}

const onChoice = (id, act) => $(id).addEventListener('change', ({ target }) => act(target.value));

async function startOn(game, size) {
  try {
    newGame({ game, size: (await api.shape(game, size)).size });
  } catch (error) {
    api.report(error);
  }
}

subscribe(() => {
  const { sizes, onlyThese, rules, title } = about(state.game);
  const { contract } = view.shape;
  const chip = (colour) => html('span', { class: 'chip', 'data-colour': colour });
  const seats = contract
    ? [['first', 'First player'], ['second', 'Second player']]
    : [['first', chip('black'), 'Red, first'], ['second', chip('white'), 'Blue, second']];

  choices('games', info.games.map((game) => [game, about(game).title]), state.game);
  choices('sizes', sizes.map((size) => [size, size.replace('x', '×')]), state.size);
  choices('opponents', [['engine', 'hexane'], ['person', 'Two players']], state.you === 'both' ? 'person' : 'engine');
  choices('levels', info.levels.map((level) => [level, capital(level)]), state.level);
  choices('seats', seats, state.you);
  $('size').hidden = Boolean(onlyThese);
  if (document.activeElement !== $('size')) $('size').value = sizes.includes(state.size) ? '' : state.size;
  for (const group of document.querySelectorAll('.engine-only')) group.hidden = state.you === 'both';
  $('swap-setting').hidden = contract;
  $('swap-rule').checked = state.swap;
  $('rules-title').textContent = `${title} in brief`;
  $('rules').textContent = rules;
});

onChoice('games', (game) => startOn(game));
onChoice('sizes', (size) => startOn(state.game, size));
onChoice('size', (text) => text.trim() && startOn(state.game, text.replace(/\s/g, '').replace(/[×*]/, 'x')));
onClick('size', () => $('size').select());
onChoice('opponents', (who) => update({ you: who === 'person' ? 'both' : view.position.player }, 'replace'));
onChoice('levels', (level) => update({ level }, 'replace'));
onChoice('seats', (you) => update({ you }));
onChoice('swap-rule', () => update({ swap: $('swap-rule').checked }, 'replace'));
