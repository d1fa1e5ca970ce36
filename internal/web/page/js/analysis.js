// Live analysis of the position shown: the heat map, the best lines, the verdict, and the solver.

import * as api from './api.js';
import { $, html, onClick, onKeys, set } from './dom.js';
import { drawGraph } from './graph.js';
import { advise, canSwap } from './status.js';
import { info, known, request, state, subscribe, update, view } from './store.js';
import { layer } from './table.js';
import { combine, isSearched, noteProof, noteResult } from './values.js';
import { isReviewing, verdicts } from './verdicts.js';
import { COLOURS, SEATS, count, other, percent, stepName } from './words.js';

const LINES = 5;
const LABELS = 12;
const NO_RESULT = { candidates: [], playouts: 0 };

let paused = false;
// job is the search or the solver's run in progress: {solving, abort}.
let job = null;
// searched is the last result of the search, and latest is that with all else that is known.
let [searched, latest] = [NO_RESULT, NO_RESULT];
// previewed is the line under the pointer or the focus, which the board shows in place of the heat map.
let previewed = null;

const outcome = (candidate) => candidate.proven && (candidate.proven === view.position.to_play ? 'win' : 'loss');

function heatMap({ candidates }) {
  const most = Math.max(1, ...candidates.map((candidate) => candidate.visits));
  return new Map(candidates.filter(isSearched).map((candidate, rank) => {
    const proof = outcome(candidate);
    if (proof) return [candidate.move, { kind: proof, text: proof === 'win' ? '✓' : '×' }];
    // Visits fall off by orders of magnitude, so the scale is logarithmic.
    const share = Math.log1p(candidate.visits) / Math.log1p(most);
    const labelled = rank < LABELS && (rank < LINES || share > 0.4);
    return [candidate.move, {
      kind: rank === 0 ? 'best' : 'heat',
      strength: rank === 0 ? 1 : 0.7 * share ** 2,
      text: labelled ? String(Math.round(100 * candidate.winrate)) : '',
    }];
  }));
}

const numberedStones = (moves, colours) => new Map(moves.map((name, i) => [name, { ghost: colours[i], text: String(i + 1) }]));

function paint() {
  if (!view.ready || state.mode !== 'analyse' || view.tool) return;
  const line = latest.candidates[previewed];
  layer('preview', line && numberedStones(line.pv, line.pv_colours));
  layer('engine', heatMap(latest));
}

// The rows stay while their text changes, so that neither the focus nor a click is lost.
const rows = Array.from({ length: LINES }, (_, rank) => {
  const parts = ['move', 'rate', 'visits', 'pv'].map((name) => html('span', { class: name }));
  const button = html('button', { type: 'button' }, ...parts);
  const preview = (shown) => () => {
    if (previewed === shown) return;
    previewed = shown;
    paint();
  };
  // A line that merely slides under a resting pointer, as after a load, is not being pointed at.
  for (const name of ['pointermove', 'focus']) button.addEventListener(name, preview(rank));
  for (const name of ['pointerleave', 'blur']) button.addEventListener(name, preview(null));
  button.addEventListener('click', () => {
    const line = latest.candidates[rank];
    previewed = null;
    if (!line || !view.ready) return;
    // The whole line joins the tree, to be stepped through, unless the game already goes that way.
    const isNew = !state.node.children.some((child) => child.step === line.move);
    const node = state.node.child(line.move);
    if (isNew) line.pv.slice(1).reduce((parent, step) => parent.add(step), node);
    update({ node });
  });
  $('lines').append(html('li', {}, button));
  return { button, parts };
});

function showLines(candidates) {
  rows.forEach(({ button, parts }, rank) => {
    const line = candidates[rank];
    const proof = line && outcome(line);
    const texts = line ? [stepName(line.move), proof || percent(line.winrate), line.visits ? count(line.visits) : '', line.pv.slice(1).map(stepName).join(' ')] : [];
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

// effort says how far the work has got: in proofs once the solver has been asked, or else in playouts.
function effort() {
  const tally = (proof) => latest.candidates.filter((candidate) => outcome(candidate) === proof).length;
  if (!known(state.node).solving) return searched.playouts ? `${count(searched.playouts)} playouts` : '';
  const open = latest.candidates.length - tally('win') - tally('loss');
  return [`${tally('win')} win`, `${tally('loss')} lose`, open && `${open} unsolved`].filter(Boolean).join(', ');
}

function show() {
  const facts = known(state.node);
  latest = view.position.winner ? NO_RESULT : combine(state.node, view.position, searched);
  // The verdict follows the list, whatever an earlier search said.
  if (latest.proven || (searched.candidates.length && latest.winrate !== null)) noteResult(facts, latest);
  const listed = searched.candidates.length || latest.proven || facts.solving;
  if (!listed) latest = NO_RESULT;
  showLines(latest.candidates.filter(isSearched));
  showVerdict(facts.value);
  $('effort').textContent = effort();
  if (searched.candidates.length && canSwap() && !view.tool && !verdicts().has(state.node)) {
    advise(searched.winrate < 0.5 ? 'Swapping looks better than any reply' : 'Replying looks better than a swap');
  }
  paint();
  drawGraph();
}

const isSolved = () => latest.candidates.length > 0 && latest.candidates.every((candidate) => candidate.proven);

function showButtons() {
  const idle = view.position.winner !== null || isReviewing();
  set($('engine'), { disabled: idle || isSolved() }).textContent = job ? 'Pause' : paused ? 'Resume' : 'Think more';
  set($('solve'), { disabled: idle || isSolved() || job?.solving, 'aria-busy': job?.solving }).textContent =
    job?.solving ? 'Solving…' : isSolved() ? 'Solved' : 'Solve';
}

// run makes one long call at a time, and reports whether it ran to its end.
async function run(path, onResult) {
  job?.abort();
  const control = new AbortController();
  const mine = (job = { solving: path === 'solve', abort: () => control.abort() });
  showButtons();
  try {
    const signal = AbortSignal.any([view.signal, control.signal]);
    await api.stream(path, { ...request(), seconds: info.max_seconds }, { signal }, (result) => {
      onResult(result);
      show();
    });
    return !signal.aborted;
  } catch (error) {
    api.report(error);
    return false;
  } finally {
    if (job === mine) job = null;
    showButtons();
  }
}

function solve() {
  if (!view.ready || view.position.winner || view.tool || isReviewing()) return;
  const facts = known(state.node);
  facts.solving = true;
  run('solve', ({ to_play: mover, winning, losing }) => {
    for (const move of winning) noteProof(facts, move, mover);
    for (const move of losing) noteProof(facts, move, other(mover));
  });
}

async function think() {
  const facts = known(state.node);
  const ended = await run('analyze', (result) => {
    searched = result;
    for (const { move, proven } of result.candidates) if (proven) noteProof(facts, move, proven);
    if (result.proven) noteResult(facts, result);
  });
  // The search stops at one winning move. The solver finds the others.
  if (ended && searched.proven && !isSolved()) solve();
}

// A tab that nobody is looking at does not hold the engine, and a review has it to itself.
function thinkIfWanted() {
  if (!view.ready || state.mode !== 'analyse') return;
  const wanted = !paused && !document.hidden && !view.position.winner && !view.tool && !isReviewing() && !isSolved();
  if (wanted) think();
  else job?.abort();
  showButtons();
}

subscribe(() => {
  if (state.mode !== 'analyse') return;
  const { winner } = view.position;
  if (winner) noteResult(known(state.node), { proven: winner });
  searched = NO_RESULT;
  show();
  thinkIfWanted();
});

document.addEventListener('visibilitychange', thinkIfWanted);

onClick('engine', () => {
  paused = job !== null;
  thinkIfWanted();
});
onClick('solve', solve);
onKeys(() => state.mode === 'analyse', { s: solve });
