// The choices beside the board. A new game, size or handicap starts afresh; the rest apply to a game in progress.

import { HANDICAPS } from './address.js';
import * as api from './api.js';
import { $, chip, choices, onChoice, onClick } from './dom.js';
import { info, newGame, state, subscribe, update, view } from './store.js';
import { about, capital, reword, sizeName } from './words.js';

async function startOn(game, size) {
  try {
    const shape = await api.shape(game, size);
    const board = `${about(game).title} ${sizeName(shape.size)}`;
    if (game !== state.game || shape.size !== state.size) newGame(`New game of ${board}`, { game, size: shape.size });
  } catch (error) {
    if (!(error instanceof api.Refusal)) throw error;
    $('size-error').textContent = `${reword(error.message)}.`;
  }
}

// seat changes who plays. A result, or handicap stones, must not pass to the other player.
function seat(you) {
  if (view.position.winner || state.handicap || state.record) newGame('New game', { you });
  else update({ you });
}

subscribe(() => {
  const { sizes, onlyThese, rules, title } = about(state.game);
  const { contract } = view.shape;
  const alone = state.you === 'both';
  const seats = contract
    ? [['first', 'First player'], ['second', 'Second player']]
    : [['first', chip('black'), 'Red, first'], ['second', chip('white'), 'Blue, second']];

  choices('games', info.games.map((game) => [game, about(game).title]), state.game);
  choices('sizes', sizes.map((size) => [size, sizeName(size)]), state.size);
  choices('opponents', [['engine', 'hexane'], ['person', 'Two players']], alone ? 'person' : 'engine');
  choices('ladder', info.ladder.map((level) => [level, level]), state.level, 'level');
  choices('levels', info.levels.map((level) => [level, capital(level)]), state.level, 'level');
  choices('seats', seats, state.you);
  choices('handicaps', HANDICAPS.map((stones) => [stones, stones]), String(state.handicap));
  $('size').hidden = Boolean(onlyThese);
  $('size-error').textContent = '';
  if (document.activeElement !== $('size')) $('size').value = sizes.includes(state.size) ? '' : state.size;
  for (const group of document.querySelectorAll('.engine-only')) group.hidden = alone;
  $('handicap-setting').hidden = alone || contract;
  $('swap-setting').hidden = contract || (state.mode === 'play' && !alone && state.handicap > 0);
  $('swap-rule').checked = state.swap;
  $('rules-title').textContent = `${title} in brief`;
  $('rules').textContent = rules;
});

onChoice('games', (game) => startOn(game));
onChoice('sizes', (size) => startOn(state.game, size));
onChoice('size', (text) => text.trim() && startOn(state.game, text.replace(/\s/g, '').replace(/[×*]/, 'x')));
onClick('size', () => $('size').select());
onChoice('opponents', (who) => {
  if (who === 'person') update({ you: 'both', handicap: 0 }, 'replace');
  else seat(view.position.winner ? 'first' : view.position.player);
});
for (const id of ['ladder', 'levels']) onChoice(id, (level) => update({ level }, 'replace'));
onChoice('seats', seat);
onChoice('handicaps', (stones) => newGame('New game with another handicap', { handicap: Number(stones) }));
onChoice('swap-rule', () => update({ swap: $('swap-rule').checked }, 'replace'));
