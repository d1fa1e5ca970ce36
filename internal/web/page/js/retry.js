// "Try this move again": the position before a mistake, with the engine's advice hidden, and a verdict on each attempt.

import * as api from './api.js';
import { $, onClick, onKeys, set } from './dom.js';
import { advise } from './status.js';
import { positionAt, request, state, subscribe, update, view } from './store.js';
import { layer, revealBoard, tools } from './table.js';
import { SIGNS, VERDICTS } from './verdicts.js';
import { COLOURS, reword, stepName } from './words.js';

// task is {node, move, added}: the mistake, the review's word on it, and the last attempt if it is new to the tree.
let task = null;

export function retry(node, move) {
  task = { node, move };
  update({ mode: 'analyse', node: node.parent, tool: 'retry' });
  revealBoard();
}

// The game may have had this colour move out of turn.
const asMover = (step) => (view.position.to_play === task.move.colour ? step : `${task.move.colour[0]}:${step}`);

tools.step.retry = (step) => {
  // Playing on from an attempt is plain analysis.
  if (state.node !== task.node.parent) return update({ node: state.node.child(step) });
  const before = [...state.node.children];
  const node = state.node.child(asMover(step));
  task.added = before.includes(node) ? null : node;
  update({ node, tool: 'retry' });
};

// judge has an attempt reviewed by itself: the stones before it become set-up, unless a swap or a contract needs the moves.
async function judge(node, signal) {
  const { game, size, black, white, to_play: turn, contract } = await positionAt(node.parent, signal);
  const setup = [...black.map((name) => `ab:${name}`), ...white.map((name) => `aw:${name}`), `pl:${turn[0]}`].join('+');
  const asked = contract || node.number <= 2 ? { ...request(node), swap: state.review.swap_rule } : { game, size, moves: [setup, node.step] };
  let verdict;
  await api.stream('review', asked, { signal }, ({ review }) => (verdict = review?.moves.at(-1)));
  signal.throwIfAborted();
  return verdict;
}

async function answer() {
  const { node } = state;
  const name = stepName(node.step);
  let move = node === task.node ? task.move : { verdict: 'best' };
  if (node !== task.node && name !== stepName(task.move.best)) {
    advise(`Checking ${name}…`, 'One moment');
    set($('status'), { 'data-thinking': true });
    move = await judge(node, view.signal);
    set($('status'), { 'data-thinking': false });
  }
  const right = move.verdict === 'best' || move.verdict === 'good';
  const outcome = move.proven && `${COLOURS[move.proven]} wins from here.`;
  const why = node === task.node ? 'That is the move that was played.' : move.reason && reword(move.reason.text);
  const fault = move.verdict in SIGNS ? `is ${VERDICTS[move.verdict]}` : 'does not help';
  if (right) advise(outcome || 'Play on to see why.', `Yes: ${name} is ${VERDICTS[move.verdict]}`, task.move.colour);
  else advise(why || outcome || 'There is a better move.', `${move.verdict === 'unsure' ? 'Perhaps not' : 'No'}: ${name} ${fault}`, task.move.colour);
  layer('review', new Map([[name, right ? { ring: 'better' } : { ring: 'fault' }]]));
}

subscribe(() => {
  if (view.tool !== 'retry') return;
  const asking = state.node === task.node.parent;
  $('retry-again').disabled = asking;
  if (asking) advise(`The game went ${stepName(task.move.played)}. Find a better move.`, `Your turn as ${COLOURS[task.move.colour]}`);
  else answer().catch(api.report);
});

const leave = () => update({ node: task.node }, 'replace');

onClick('retry-again', () => {
  // An attempt that is taken back does not stay in the record.
  if (state.node === task.added && !state.node.hasNotes()) state.node.remove();
  update({ node: task.node.parent, tool: 'retry' }, 'replace');
});
onClick('retry-show', () => {
  const [best, ...rest] = task.move.pv.map((step, i) => (i ? step : task.node.step.replace(/[^:]*$/, step)));
  const node = task.node.parent.child(best);
  if (!node.children.length) rest.reduce((parent, step) => parent.add(step), node);
  update({ node });
});
onClick('retry-done', leave);
onKeys(() => view.tool === 'retry', { Escape: leave });
