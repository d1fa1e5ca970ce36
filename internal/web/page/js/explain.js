// Overlays that show what is known without a search: connections, the must-play region and dead cells.

import * as api from './api.js';
import { $, onClick, set } from './dom.js';
import { known, request, state, subscribe, view } from './store.js';
import { board, layer } from './table.js';
import { COLOURS, other, recolour } from './words.js';

const OVERLAYS = ['connections', 'must-play', 'dead'];
const shown = new Set();

function mustPlayNote({ must_play: region }) {
  const [mover, opponent] = [view.position.to_play, other(view.position.to_play)].map((colour) => COLOURS[colour]);
  if (!region) return `Connections show no threat of ${opponent}’s, though a move can still lose.`;
  if (!region.length) return `No move stops all of ${opponent}’s threats.`;
  return `${mover} must play in the ${region.length === 1 ? 'yellow cell' : `${region.length} yellow cells`}, or ${opponent} wins.`;
}

function deadNote({ dead, captured }) {
  const taken = captured.black.length + captured.white.length;
  if (!dead.length && !taken) return 'No cell is known to be dead.';
  return [dead.length && 'Grey cells cannot matter.', taken && recolour('Red and blue cells are as good as taken.')].filter(Boolean).join(' ');
}

function draw(found) {
  const [marks, notes] = [new Map(), []];
  const fill = (cells, zone) => cells.forEach((name) => marks.set(name, { zone }));
  if (shown.has('connections')) {
    notes.push(found.connections.length ? 'Each dotted link holds even if the opponent moves first.' : 'No stones are connected at a distance.');
  }
  if (shown.has('dead')) {
    fill(found.dead, 'dead');
    for (const [colour, cells] of Object.entries(found.captured)) fill(cells, colour);
    notes.push(deadNote(found));
  }
  if (shown.has('must-play')) {
    fill(found.must_play ?? [], 'must-play');
    notes.push(mustPlayNote(found));
  }
  layer('explain', marks);
  board.connect(shown.has('connections') ? found.connections : []);
  $('overlay-note').textContent = notes.join(' ');
}

async function explain() {
  const { signal, position, shape } = view;
  const active = shown.size > 0 && state.mode === 'analyse' && shape.explained && !position.winner && view.tool !== 'retry';
  for (const name of OVERLAYS) set($(`show-${name}`), { 'aria-pressed': String(shown.has(name)), hidden: !shape.explained });
  set(board.root, { 'data-explained': active });
  if (!active) {
    $('overlay-note').textContent = '';
    layer('explain');
    return board.connect();
  }
  const [facts, connections] = [known(state.node), shown.has('connections')];
  if (!facts.explained || (connections && !facts.explained.connected)) {
    const found = await api.post('explain', { ...request(), connections }, { signal });
    if (!facts.explained?.connected) facts.explained = { ...found, connected: connections };
  }
  signal.throwIfAborted();
  draw(facts.explained);
}

subscribe(() => state.mode !== 'learn' && explain().catch(api.report));

for (const name of OVERLAYS) {
  onClick(`show-${name}`, () => {
    if (!shown.delete(name)) shown.add(name);
    if (view.ready) explain().catch(api.report);
  });
}
