// Live analysis of the position shown: the heat map, the best lines and the verdict.

import * as api from './api.js';
import { $, html, onClick, set } from './dom.js';
import { drawGraph, noteValue } from './graph.js';
import { advise, canSwap } from './status.js';
import { info, known, request, state, subscribe, update, view } from './store.js';
import { board } from './table.js';
import { COLOURS, SEATS, count, other, percent, stepName } from './words.js';

const LINES = 5;
const LABELS = 12;

let paused = false;
// search calls off the search that is running, if one is.
let search = null;
let latest = null;
// previewed is the line under the pointer or the focus, which the board shows in place of the heat map.
let previewed = null;

const outcome = (candidate) => candidate.proven && (candidate.proven === view.position.to_play ? 'win' : 'loss');

function heatMap({ candidates }) {
  const most = Math.max(1, ...candidates.map((candidate) => candidate.visits));
  return new Map(candidates.map((candidate, rank) => {
    const proof = outcome(candidate);
    if (proof) return [candidate.move, { kind: proof, text: proof === 'win' ? '✓' : '×' }];
    // Visits fall off by orders of magnitude, so the scale is logarithmic.
    const share = Math.log1p(candidate.visits) / Math.log1p(most);
    const labelled = rank < LABELS && candidate.visits > 0 && (rank < LINES || share > 0.4);
    return [candidate.move, {
      kind: rank === 0 ? 'best' : 'heat',
      strength: rank === 0 ? 1 : 0.7 * share ** 2,
      text: labelled ? String(Math.round(100 * candidate.winrate)) : '',
    }];
  }));
}

const numberedStones = ({ pv, pv_colours: colours }) =>
  new Map(pv.map((name, i) => [name, { ghost: colours[i], text: String(i + 1) }]));

function paint() {
  if (!view.ready || state.mode !== 'analyse') return;
  const line = latest?.candidates[previewed];
  board.annotate(line ? numberedStones(line) : latest ? heatMap(latest) : undefined);
}

// The rows stay while their text changes, so that neither the focus nor a click is lost.
const rows = Array.from({ length: LINES }, (_, rank) => {
  const parts = ['move', 'rate', 'visits', 'pv'].map((name) => html('span', { class: name }));
  const button = html('button', { type: 'button' }, ...parts);
  const preview = (shown) => () => {
    previewed = shown;
    paint();
  };
  for (const name of ['pointerenter', 'focus']) button.addEventListener(name, preview(rank));
  for (const name of ['pointerleave', 'blur']) button.addEventListener(name, preview(null));
  button.addEventListener('click', () => {
    const line = latest?.candidates[rank];
    previewed = null;
    if (!line || !view.ready) return;
    // The whole line joins the tree, to be stepped through, unless the game already goes that way.
    const node = state.node.child(line.move);
    if (!node.children.length) line.pv.slice(1).reduce((parent, step) => parent.child(step), node);
    update({ node });
  });
  $('lines').append(html('li', {}, button));
  return { button, parts };
});

function showLines(candidates) {
  rows.forEach(({ button, parts }, rank) => {
    const line = candidates[rank];
    const proof = line && outcome(line);
    const texts = line ? [stepName(line.move), proof || percent(line.winrate), count(line.visits), line.pv.slice(1).join(' ')] : [];
    parts.forEach((part, i) => (part.textContent = texts[i] ?? ''));
    const label = line && `${texts[0]}, ${proof ? `proven ${proof}` : texts[1]}, ${line.visits} visits`;
    set(button, { disabled: !line, 'data-proof': proof, 'aria-label': label });
  });
}

function showVerdict(value) {
  const { contract, winner } = view.position;
  const names = contract ? { black: SEATS.first, white: SEATS.second } : COLOURS;
  const shares = value && { black: value.black, white: 1 - value.black };
  for (const colour of ['black', 'white']) {
    let words = value ? `${names[colour]} ${percent(shares[colour])}` : names[colour];
    if (value?.proven === colour) words = `${names[colour]} ${winner ? 'has won' : 'wins: proven'}`;
    $(`verdict-${colour}`).textContent = value?.proven === other(colour) ? '' : words;
  }
  $('meter-black').style.width = percent(shares?.black ?? 0.5);
}

function show(result) {
  latest = result;
  showLines(result?.candidates ?? []);
  showVerdict(known(state.node).value);
  $('effort').textContent = result?.playouts ? `${count(result.playouts)} playouts` : '';
  if (result && canSwap()) advise(result.winrate < 0.5 ? 'Swapping looks better than any reply' : 'Replying looks better than a swap');
  paint();
}

function showButton() {
  $('engine').textContent = search ? 'Pause' : paused ? 'Resume' : 'Think more';
}

async function think() {
  search?.abort();
  const mine = (search = new AbortController());
  const facts = known(state.node);
  showButton();
  try {
    const signal = AbortSignal.any([view.signal, mine.signal]);
    await api.analyze({ ...request(), seconds: info.max_seconds }, { signal }, (result) => {
      noteValue(facts, result);
      show(result);
      drawGraph();
    });
  } catch (error) {
    api.report(error);
  } finally {
    if (search === mine) search = null;
    showButton();
  }
}

// A tab that nobody is looking at does not hold the engine.
function thinkIfWanted() {
  const wanted = view.ready && state.mode === 'analyse' && !paused && !document.hidden && !view.position.winner;
  if (wanted) think();
  else search?.abort();
}

subscribe(() => {
  if (state.mode !== 'analyse') return;
  const { winner } = view.position;
  if (winner) noteValue(known(state.node), { proven: winner });
  $('engine').disabled = winner !== null;
  show(null);
  thinkIfWanted();
});

document.addEventListener('visibilitychange', thinkIfWanted);

onClick('engine', () => {
  paused = search !== null;
  thinkIfWanted();
});
