// The line above the board: whose turn it is, what they need, and who has won.

import { $, announce, set } from './dom.js';
import { leftGameAt, state, subscribe, view } from './store.js';
import { againstEngine, enginesTurn, handicapLeft, nextStone, swapRule, yourColour, yourTurn } from './table.js';
import { COLOURS, SEATS, aimOf, capital, other, otherSeat, plural, stepName } from './words.js';

export const canSwap = () => swapRule() && view.position.swap !== null;

// headline is what the page says while the server answers.
let headline = 'Loading';
let away = false;
let [usualDetail, quoted] = ['', ''];

function ending(position) {
  const { winner, chain } = position;
  const [won, lost] = [COLOURS[winner], COLOURS[other(winner)]];
  let detail = `${won} has ${aimOf(state.game, winner).replace('join', 'joined')}`;
  if (!chain.length) detail = `${lost} resigned`;
  else if (!position[winner].includes(chain[0])) detail = `${lost} made ${won}’s shape without making ${lost}’s own`;
  if (!againstEngine()) return [`${won} wins`, detail];
  return [yourColour() === winner ? 'You win' : 'hexane wins', detail];
}

// lastDeed says who has just swapped or passed, if anyone has.
function lastDeed(position) {
  const deed = { swap: 'swapped', pass: 'passed' }[stepName(state.node.step)];
  if (!deed) return '';
  const seat = otherSeat(position.player);
  if (againstEngine()) return `${seat === state.you ? 'You' : 'hexane'} ${deed}. `;
  const tookRed = deed === 'swapped' ? position.traded : view.shape.contract && position.white.length === 0;
  return tookRed ? `${SEATS[seat]} ${deed} and is ${COLOURS.black}. ` : `${COLOURS[position.colours.at(-1)]} ${deed}. `;
}

function turn(position) {
  const colour = againstEngine() ? yourColour() : position.to_play;
  const aim = aimOf(state.game, colour);
  let title = `${position.contract ? SEATS[position.player] : COLOURS[colour]} to move`;
  let detail = capital(aim);
  if (againstEngine()) {
    title = enginesTurn() ? 'hexane is thinking' : 'Your move';
    detail = `You are ${COLOURS[colour]}: ${aim}`;
  }
  if (handicapLeft()) return [`Place ${plural(handicapLeft(), 'handicap stone')}`, detail];
  if (state.mode === 'play' && state.record) detail = 'Move to play on in a copy of this record';
  else if (position.contract) detail = `Contract: add a stone, or pass to become ${COLOURS.black}`;
  else if (canSwap() && yourTurn()) detail = `${againstEngine() ? `You are ${COLOURS[colour]}. ` : ''}Reply, or swap to take over that stone`;
  else detail = lastDeed(position) + detail;
  return [title, detail];
}

// recent words the last two moves, since the engine's reply can cut off the reading of the first.
function recent(position) {
  const steps = state.node.steps().map((step, i) => [COLOURS[position.colours[i]], stepName(step)].join(' ').trim());
  return steps.slice(againstEngine() ? -2 : -1).map((words) => `${words}. `).join('');
}

function showHeadline(text = headline) {
  headline = text;
  $('headline').textContent = away ? 'hexane is not answering' : headline;
  set($('status'), { 'data-away': away });
  document.title = state.mode === 'learn' ? 'Rules and tips · hexane' : `${$('headline').textContent} · hexane`;
}

// advise puts a word of advice in place of the detail, and perhaps of the headline, until the next move.
export function advise(text, title, colour) {
  if (title) showHeadline(title);
  if (colour) set($('turn'), { 'data-colour': colour });
  if ($('detail').textContent === text) return;
  $('detail').textContent = text;
  announce(title ? `${title}. ${text}` : text);
}

// quote shows a comment in place of the usual detail, or that again if there is none. Advice stays.
export function quote(comment) {
  if ($('detail').textContent === (quoted || usualDetail)) $('detail').textContent = comment || usualDetail;
  if (comment && !document.activeElement?.matches('textarea')) announce(comment);
  quoted = comment;
}

export function stall() {
  showHeadline('hexane cannot move');
  set($('status'), { 'data-thinking': false });
}

addEventListener('engine', ({ detail }) => {
  if (away === (detail === 'away')) return;
  away = !away;
  showHeadline();
});

subscribe(() => {
  const { position } = view;
  const [title, detail] = position.winner ? ending(position) : turn(position);
  const trying = state.mode === 'analyse' && leftGameAt() !== null;
  const moving = yourTurn() && view.tool !== 'edit';
  showHeadline(title);
  [usualDetail, quoted] = [trying && !position.winner ? `${lastDeed(position)}In a variation` : detail, ''];
  $('detail').textContent = usualDetail;
  set(document.body, { 'data-trying': trying, 'data-tool': view.tool });
  set($('turn'), { 'data-colour': position.winner ?? nextStone() });
  set($('status'), { 'data-thinking': enginesTurn(), 'data-over': position.winner !== null });
  set($('swap'), { hidden: !(moving && canSwap()), 'data-hinted': false });
  set($('pass'), { hidden: !(moving && position.legal.includes('pass')), 'data-hinted': false });
  if (state.mode !== 'learn') announce(`${recent(position)}${title}. ${$('detail').textContent}.`);
});
