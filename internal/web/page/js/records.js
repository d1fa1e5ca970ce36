// Loading a game from a link, text or file, and saving it as SGF. The server reads and writes the formats.

import { hashIn } from './address.js';
import * as api from './api.js';
import { $, button, html, isTyping, notify, onClick, set } from './dom.js';
import { explore } from './explorer.js';
import { fromRecord, toLine } from './lines.js';
import { listShelf } from './shelf.js';
import { check, gameLine, info, readAddress, replaceGame, request, state } from './store.js';
import { revealBoard } from './table.js';
import { about, plural, reword, sizeName } from './words.js';

// loading calls off the load in progress, if there is one.
let loading = null;

// attempt runs one load at a time, and reports a refusal where the user is looking.
async function attempt(name, load) {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  try {
    await load(signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof api.Refusal || error instanceof SyntaxError)) throw error;
    const message = `Cannot load ${name}: ${reword(error.message)}.`;
    const place = document.querySelector('dialog[open] .error');
    if (place) place.textContent = message;
    else notify(message);
  }
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog[open]')) dialog.close();
  revealBoard();
}

function study(loaded) {
  replaceGame('Game replaced', { ...loaded, mode: 'analyse', record: true, borrowed: true });
  closeDialogs();
}

// openAddress reads this page's own address itself, since a record cannot say which variation is shown.
async function openAddress(hash, signal) {
  const linked = readAddress(hash, 'analyse');
  await check(linked, signal);
  const { game, size, swap, root, node, played } = linked;
  study({ game, size, swap, root, node, played });
}

async function open({ bytes, query }, index, signal) {
  const record = await api.importRecord(bytes, { ...query, index }, signal);
  signal.throwIfAborted();
  const { game, size, size_assumed: assumed, warnings = [] } = record;
  const loaded = fromRecord(record);
  // Only the record can say that it was played under the swap rule.
  study({ game, size, swap: loaded.root.mainLine().some((node) => node.step.includes('swap')), ...loaded });
  notify([...(assumed ? [`The list gives no size, so size ${size} is assumed.`] : []), ...warnings.map((text) => `Note: ${text}.`)].join(' '));
}

function offerGames(file, games) {
  $('games-title').textContent = `${plural(games.length, 'game')} in ${file.name}`;
  $('games-list').replaceChildren(...games.map(({ error, game, size, players, name, event, date, result, moves }, index) => {
    const title = error ? 'Cannot be read' : [players.black, players.white].filter(Boolean).join(' – ') || `Game ${name}`;
    const more = error ? [reword(error)] : [`${about(game).title} ${sizeName(size)}`, plural(moves, 'move'), result, event, date];
    const choose = () => attempt(`game ${index + 1}`, (signal) => open(file, index, signal));
    return html('li', {}, button({ disabled: Boolean(error) }, choose,
      html('strong', {}, `${index + 1}. ${title}`), html('small', {}, more.filter(Boolean).join(' · '))));
  }));
  $('games-explore').onclick = () => {
    closeDialogs();
    explore(new Blob([file.bytes]), file.name);
  };
  $('games-filter').value = '';
  $('games-filter').hidden = games.length < 8;
  $('other-games').hidden = false;
  showGames();
}

function showGames() {
  $('games-error').textContent = '';
  $('load-dialog').close();
  if (!$('games-dialog').open) $('games-dialog').showModal();
}

function load(source) {
  const name = source.name ?? 'that';
  attempt(name, async (signal) => {
    if (source.size > info.max_file_bytes) throw new api.Refusal(`it is over the limit of ${info.max_file_bytes / 1024} KiB. The explorer, under Analyse, takes larger files`);
    const bytes = await source.arrayBuffer().catch(() => Promise.reject(new api.Refusal('it is not a file that can be read')));
    const hash = hashIn(new TextDecoder().decode(bytes));
    if (hash) return openAddress(hash, signal);
    const list = async (query) => ({ query, ...(await api.call(`games?${new URLSearchParams(query)}`, { body: bytes, signal })) });
    // A plain list of moves goes on the board in use, or else on one that it fits.
    let found = await list({ game: state.game, size: state.size });
    if (found.games.every((game) => game.error)) found = await list({ game: state.game });
    signal.throwIfAborted();
    const file = { name: source.name ?? 'the text', bytes, query: found.query };
    if (found.games.length > 1) return offerGames(file, found.games);
    await open(file, 0, signal);
    $('other-games').hidden = true;
  });
}

// loadTransfer loads what was pasted or dropped.
function loadTransfer(event, transfer) {
  const text = transfer.getData('text/plain');
  const source = transfer.files[0] ?? (text.trim() && !isTyping(event) && new Blob([text]));
  if (!source || !state.root) return;
  event.preventDefault();
  load(source);
}

async function download() {
  const { game, size, root, played } = state;
  const node = gameLine().at(-1);
  const end = played ? { node, turn: (await api.position(request(node))).to_play } : null;
  const href = URL.createObjectURL(await api.sgf({ game, size, ...toLine(root, end) }));
  html('a', { href, download: `${game}-${size}.sgf` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

onClick('download', () => download().catch(api.report));
onClick('load', () => {
  $('load-form').reset();
  $('load-error').textContent = '';
  listShelf(closeDialogs);
  $('load-dialog').showModal();
});
onClick('load-choose', () => $('load-file').click());
onClick('other-games', showGames);

for (const name of ['load', 'games']) {
  const cancel = () => {
    loading?.abort();
    $(`${name}-dialog`).close();
  };
  onClick(`${name}-cancel`, cancel);
  $(`${name}-dialog`).addEventListener('cancel', cancel);
}

$('load-file').addEventListener('change', ({ target }) => {
  const [file] = target.files;
  target.value = ''; // or choosing the same file again would be no change
  if (file) load(file);
});
$('load-form').addEventListener('submit', (event) => {
  event.preventDefault();
  load(new Blob([$('load-text').value]));
});
$('games-filter').addEventListener('input', ({ target }) => {
  for (const row of $('games-list').children) row.hidden = !row.textContent.toLowerCase().includes(target.value.toLowerCase());
});

const dropping = (on) => set(document.body, { 'data-dropping': on });
addEventListener('paste', (event) => loadTransfer(event, event.clipboardData));
addEventListener('dragover', (event) => {
  event.preventDefault();
  dropping(true);
});
addEventListener('dragleave', (event) => event.relatedTarget || dropping(false));
addEventListener('drop', (event) => {
  dropping(false);
  loadTransfer(event, event.dataTransfer);
});
