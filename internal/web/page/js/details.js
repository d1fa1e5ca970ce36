// What a record says besides its moves: the players, the other headers, comments, and marks on the board.

import * as api from './api.js';
import { $, chip, html, onClick, set } from './dom.js';
import { quote } from './status.js';
import { gameLine, positionAt, redraw, saveNotes, state, subscribe, view, watch } from './store.js';
import { layer } from './table.js';
import { COLOURS } from './words.js';

const HEADERS = { PB: 'First player', PW: 'Second player', EV: 'Event', DT: 'Date', RE: 'Result' };
const SYMBOLS = { TR: '△', CR: '○', SQ: '□', MA: '✕' };

// A record names the players by the colours that they began with.
async function showPlayers(signal) {
  const [first, second] = ['PB', 'PW'].map((name) => state.root.values(name)[0] ?? '');
  if (!first && !second) return $('players').replaceChildren();
  const { traded, winner } = await positionAt(leadsTo(), signal);
  const names = traded ? { black: second, white: first } : { black: first, white: second };
  $('players').replaceChildren(...Object.entries(names).map(([colour, name]) =>
    html('li', { 'data-colour': colour, title: name }, chip(colour), html('span', { class: 'unseen' }, `${COLOURS[colour]}: `),
      html('span', { class: 'name' }, name || COLOURS[colour]), ...(colour === winner ? [html('small', {}, 'won')] : []))));
}

// leadsTo returns the game's end, unless a variation has left the game before the colours were settled.
function leadsTo() {
  const [game, line] = [gameLine(), state.node.line()];
  const settled = game.findLast((node, depth) => node === line[depth]);
  return settled === game.at(-1) || (settled.number >= 2 && !view.shape.contract) ? game.at(-1) : line.at(-1);
}

// cellName also reads SGF's two-letter points.
const cellName = (point) => point.trim().toLowerCase().replace(/^([a-z])([a-z])$/, (_, column, row) => column + (row.charCodeAt(0) - 96));

function marks(node) {
  const labels = node.values('LB').map((value) => value.match(/^([^:]*):?(.*)/s).slice(1));
  const symbols = Object.entries(SYMBOLS).flatMap(([name, symbol]) => node.values(name).map((point) => [point, symbol]));
  return new Map([...symbols, ...labels].map(([point, text]) => [cellName(point), { text: [...text].slice(0, 4).join(''), label: true }]));
}

// The field needs nothing from the server, so it is always the comment of the state's own node.
watch(() => {
  const comment = state.node.values('C').join('\n');
  if ($('comment').value !== comment) $('comment').value = comment;
  set($('comment'), { placeholder: state.node.isMove ? `Comment on move ${state.node.number}` : 'Comment on this position' });
});

// On a phone the field is out of sight while the board is not.
const quoteComment = () => view.ready && !view.tool && !view.position.winner && quote($('comment').value);

subscribe(() => {
  if (state.mode !== 'analyse') return;
  showPlayers(view.signal).catch(api.report);
  quoteComment();
  layer('record', marks(state.node));
});

$('comment').addEventListener('input', ({ target }) => {
  state.node.setValue('C', target.value);
  if (view.ready) $('moves').querySelector('[aria-current]')?.toggleAttribute('data-comment', target.value !== '');
  quoteComment();
  saveNotes();
});
$('comment').addEventListener('keydown', (event) => event.key === 'Escape' && event.target.blur());

onClick('details', () => {
  $('details-fields').replaceChildren(...Object.entries(HEADERS).map(([name, label]) =>
    html('label', {}, label, html('input', { type: 'text', name, value: state.root.values(name)[0] ?? '', autocomplete: 'off' }))));
  const others = state.root.properties.filter(({ name }) => !(name in HEADERS) && name !== 'C');
  $('details-others').replaceChildren(...others.flatMap(({ name, values }) => [html('dt', {}, name), html('dd', {}, values.join(', '))]));
  $('details-dialog').showModal();
});
onClick('details-cancel', () => $('details-dialog').close());

$('details-form').addEventListener('submit', (event) => {
  event.preventDefault();
  for (const { name, value, defaultValue } of $('details-fields').querySelectorAll('input')) {
    if (value !== defaultValue.replaceAll('\n', '')) state.root.setValue(name, value.trim());
  }
  $('details-dialog').close();
  redraw();
  saveNotes();
});

// Back may show another game, which these fields are not about.
addEventListener('popstate', () => $('details-dialog').close());
