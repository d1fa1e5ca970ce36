// Shows an attempt on the board, and passes the learner's moves to it.

import { report } from '../api.js';
import { $, announce, onClick, onKeys, set } from '../dom.js';
import { ARROWS, PlayableBoard } from '../playable.js';
import { COLOURS, aimOf, capital, other, recolour } from '../words.js';
import { Attempt } from './attempt.js';
import * as progress from './progress.js';

const board = new PlayableBoard($('board'), $('status'), play);
board.turnable = document.body.dataset.mode !== 'lessons';

let attempt;
let onProgress;
// busy holds from a move until its reply, and while an exercise loads.
let busy = true;

const moveName = (move) => (move.startsWith('swap') ? 'The swap' : move);

// words returns the headline and the line below it.
function words() {
  const { verdict, move, reply, bridges, position } = attempt.now;
  const [me, rival] = [COLOURS[attempt.colour], COLOURS[other(attempt.colour)]];
  if (verdict === 'start') return [`${me} to play and win`, capital(aimOf('hex', attempt.colour, board.turnable ? undefined : 0))];
  if (verdict === 'right') return [`${moveName(move)} is right`, `${rival} tries ${reply}. Keep the win.`];
  if (verdict === 'won') return ['Solved', position.winner ? 'Your chain is complete.' : 'Only the shaded bridges are left to keep.'];
  const headline = `${moveName(attempt.mistake.move)} loses`;
  if (position.winner) return [headline, `${rival} completes a chain at ${reply}.`];
  if (bridges.length) return [headline, `After ${reply}, ${rival} is joined by the shaded bridges.`];
  return [headline, `${rival} answers ${reply}. Take back, or play on to see why.`];
}

function marks() {
  const { verdict, bridges = [], position } = attempt.now;
  const template = verdict === 'start' || verdict === 'right' ? attempt.exercise.shaded : [];
  const empty = [...template, ...bridges].filter((name) => position.legal.includes(name));
  const shown = new Map(empty.map((name) => [name, { kind: 'shade' }]));
  return attempt.mistake ? shown.set(attempt.mistake.move, { kind: 'blunder', text: '✕' }) : shown;
}

function render() {
  const { exercise, now, mistake, over, colour } = attempt;
  const [headline, detail] = words();
  const won = now.verdict === 'won';
  board.present(attempt.shape, now.position, !over);
  board.annotate(marks());
  set(board.root, { 'data-shade': mistake ? other(colour) : colour });
  set($('status'), { 'data-verdict': now.verdict, 'data-over': won, 'data-thinking': false });
  set($('turn'), { 'data-colour': colour });
  $('headline').textContent = headline;
  $('detail').textContent = detail;
  $('task').textContent = recolour((won && exercise.moral) || exercise.task);
  $('study').href = `./#v=1&game=hex&size=${exercise.size}&swap=off&mode=analyse&moves=${[...exercise.moves, ...now.played]}`;
  set($('swap'), { hidden: !exercise.swap || now.verdict !== 'start', 'data-hinted': false });
  set($('undo'), { disabled: now.verdict === 'start', class: Boolean(mistake) && 'primary' });
  set($('hint'), { disabled: over || Boolean(mistake) });
  set($('onward'), { class: won && 'primary' });
  announce(`${headline}. ${detail} ${won ? $('task').textContent : ''}`);
}

// wait runs a step that needs the engine, and shows its result unless another exercise has opened.
async function wait(step) {
  const mine = attempt;
  busy = true;
  set($('status'), { 'data-thinking': true });
  const result = await step().catch(report);
  if (mine !== attempt || !attempt.now) return undefined;
  busy = false;
  if (attempt.now.verdict === 'won') progress.finished(attempt.exercise.id);
  if (attempt.mistake) progress.stumbled(attempt.exercise.id);
  render();
  onProgress();
  return result;
}

function play(move) {
  if (busy || attempt.over) return;
  const { legal, swap } = attempt.now.position;
  if (!legal.includes(move) && move !== swap) return announce(`${move} is taken.`);
  wait(() => attempt.play(move, (position) => board.present(attempt.shape, position, false)));
}

function takeBack() {
  if (busy) return;
  attempt.takeBack();
  render();
}

async function hint() {
  if (busy || $('hint').disabled) return;
  progress.stumbled(attempt.exercise.id);
  const move = await wait(() => attempt.hint());
  if (!move) return;
  board.annotate(marks().set(move, { kind: 'hint' }));
  set($('swap'), { 'data-hinted': move === attempt.now.position.swap });
  announce(`Hint: ${moveName(move)}.`);
}

// start opens an exercise, and calls changed whenever the saved progress may have.
export async function start(exercise, changed) {
  attempt?.abandon();
  [attempt, onProgress] = [new Attempt(exercise), changed];
  await wait(() => attempt.begin());
}

onClick('undo', takeBack);
onClick('hint', hint);
onClick('swap', () => play(attempt.now.position.swap));
onKeys(() => attempt?.now, { u: takeBack, h: hint, ...Object.fromEntries(Object.keys(ARROWS).map((key) => [key, () => board.focus()])) });
