// The choices beside the board. A new game, size or handicap starts afresh; the rest apply to a game in progress.

import { HANDICAPS } from './address.js';
import * as api from './api.js';
import { $, chip, choices, html, onChoice, onClick } from './dom.js';
import { rememberSettings } from './preferences.js';
import { info, newGame, redraw, state, subscribe, update, view } from './store.js';
import { COLOURS, about, capital, recolour, reword, sizeName } from './words.js';

async function startOn(game, size) {
  try {
    const shape = await api.shape(game, size);
    const board = `${about(game).title} ${sizeName(shape.size)}`;
    const chosen = { game, size: shape.size };
    rememberSettings(chosen, info);
    if (game !== state.game || shape.size !== state.size) newGame(`New game of ${board}`, { ...chosen, tool: view.tool === 'edit' ? 'edit' : null });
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

// againstEngine gives hexane a side of a game between two players. Handicap stones stay with the person.
function againstEngine() {
  const stone = state.handicap > 0 && !state.record && state.root.children[0]?.step.match(/^a([bw]):/)?.[1];
  if (view.position.winner || state.record) newGame('New game', { you: 'first' });
  else if (stone) update({ you: stone === 'b' ? 'first' : 'second' });
  else update({ you: view.position.player, handicap: state.played ? 0 : state.handicap });
}

// placeName says where a named level lies among the numbered ones.
function placeName(level) {
  const [place, top] = [info.places[level], info.ladder.length];
  return place <= top ? `level ${place}` : place === top + 1 ? `above ${top}` : 'strongest';
}

subscribe(() => {
  const { sizes, onlyThese, rules, title } = about(state.game);
  const { contract } = view.shape;
  const alone = state.you === 'both';
  const seats = contract
    ? [['first', 'First player'], ['second', 'Second player']]
    : [['first', chip('black'), `${COLOURS.black}, first`], ['second', chip('white'), `${COLOURS.white}, second`]];

  choices('games', info.games.map((game) => [game, about(game).title]), state.game);
  choices('sizes', sizes.map((size) => [size, sizeName(size)]), state.size);
  choices('opponents', [['engine', 'hexane'], ['person', 'Two players']], alone ? 'person' : 'engine');
  choices('ladder', info.ladder.map((level) => [level, level]), state.level, 'level');
  choices('levels', info.levels.map((level) => [level, capital(level), html('small', {}, placeName(level))]), state.level, 'level');
  choices('seats', seats, state.you);
  choices('handicaps', HANDICAPS.map((stones) => [stones, stones]), String(state.handicap));
  $('size').hidden = Boolean(onlyThese);
  $('size-error').textContent = '';
  if (document.activeElement !== $('size')) $('size').value = sizes.includes(state.size) ? '' : state.size;
  for (const group of document.querySelectorAll('.engine-only')) group.hidden = alone;
  $('handicap-setting').hidden = alone || contract;
  $('swap-setting').hidden = contract || (state.mode === 'play' && !alone && state.handicap > 0);
  $('swap-rule').checked = state.swap;
  $('swap-meaning').textContent = recolour('Blue may take over Red’s first move');
  $('rules-title').textContent = `${title} in brief`;
  $('rules').textContent = recolour(rules);
});

onChoice('games', (game) => startOn(game));
onChoice('sizes', (size) => startOn(state.game, size));
onChoice('size', (text) => text.trim() && startOn(state.game, text.replace(/\s/g, '').replace(/[×*]/, 'x')));
onClick('size', () => $('size').select());
onChoice('opponents', (who) => {
  if (who === 'person') update({ you: 'both' }, 'replace');
  else againstEngine();
});
for (const id of ['ladder', 'levels']) {
  onChoice(id, (level) => {
    rememberSettings({ level }, info);
    redraw({ level });
  });
}
onChoice('seats', seat);
onChoice('handicaps', (stones) => newGame('New game with another handicap', { handicap: Number(stones) }));
onChoice('swap-rule', () => {
  const swap = $('swap-rule').checked;
  // On a record under study, the switch only says how that game was played.
  if (state.mode === 'play' || !state.borrowed) rememberSettings({ swap }, info);
  redraw({ swap });
});
