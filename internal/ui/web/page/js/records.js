// Loading a game from a link, text or file, and saving it as SGF. The server reads and writes the formats.

import * as api from './api.js';
import { $, html, isTyping, notify, onClick, set } from './dom.js';
import { info, state, update } from './store.js';
import { Node } from './tree.js';

// grow adds the API's form of a line, {moves, variations}, below a node.
function grow(from, { moves, variations }) {
  const end = moves.reduce((node, step) => node.child(step), from);
  for (const variation of variations ?? []) grow(end, variation);
}

// lineFrom is the reverse of grow.
function lineFrom(node) {
  const moves = node.parent ? [node.step] : [];
  while (node.children.length === 1) moves.push((node = node.children[0]).step);
  return { moves, variations: node.children.map(lineFrom) };
}

async function load(source) {
  try {
    if (source.size > info.max_bytes) throw new api.Refusal(`it is over the limit of ${info.max_bytes / 1024} KiB`);
    const bytes = await source.arrayBuffer().catch(() => Promise.reject(new api.Refusal('it is not a file that can be read')));
    // A plain list of moves goes on the board in use, or else on one that it fits.
    const record = await api.importRecord(bytes, { game: state.game, size: state.size })
      .catch(() => api.importRecord(bytes, { game: state.game }));
    const root = new Node();
    grow(root, record);
    const { game, size, players } = record;
    const swap = state.swap || root.mainLine().some((node) => node.step.includes('swap'));
    $('load-dialog').close();
    update({ mode: 'analyse', game, size, swap, players, root, node: root.mainLine()[record.at], played: null });
    if (record.size_assumed) notify(`The list gives no size, so size ${size} is assumed.`);
  } catch (error) {
    if (!(error instanceof api.Refusal)) throw error;
    const message = `Cannot load ${source.name ?? 'that'}: ${error.message}.`;
    if ($('load-dialog').open) $('load-error').textContent = message;
    else notify(message);
  }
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
  const { game, size, players } = state;
  const href = URL.createObjectURL(await api.sgf({ game, size, players, ...lineFrom(state.root) }));
  html('a', { href, download: `${game}-${size}.sgf` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

onClick('download', () => download().catch(api.report));
onClick('load', () => {
  $('load-form').reset();
  $('load-error').textContent = '';
  $('load-dialog').showModal();
});
onClick('load-cancel', () => $('load-dialog').close());
onClick('load-choose', () => $('load-file').click());

$('load-file').addEventListener('change', ({ target }) => target.files[0] && load(target.files[0]));
$('load-form').addEventListener('submit', (event) => {
  event.preventDefault();
  load(new Blob([$('load-text').value]));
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
