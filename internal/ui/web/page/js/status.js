// The line above the board: whose turn it is, what they need, and who has won.

import { $, announce, set } from './dom.js';
import { state, subscribe, view } from './store.js';
import { enginesTurn, yourTurn } from './table.js';
import { COLOURS, SEATS, about, capital, other, stepName } from './words.js';

const againstEngine = () => state.mode === 'play' && state.you !== 'both';

const yourColour = ({ traded }) => ((state.you === 'first') === traded ? 'white' : 'black');

export const canSwap = () => state.swap && view.position.swap !== null;

function ending(position) {
  const { winner, chain } = position;
  const [won, lost] = [COLOURS[winner], COLOURS[other(winner)]];
  let detail = `${won} has ${about(state.game).aims[winner].replace('join', 'joined')}`;
  if (!chain.length) detail = `${lost} resigned`;
  else if (!position[winner].includes(chain[0])) detail = `${lost} made ${won}’s shape without making ${lost}’s own`;
  if (!againstEngine()) return [`${won} wins`, detail];
  return [yourColour(position) === winner ? 'You win' : 'hexane wins', detail];
}

function turn(position) {
  const colour = againstEngine() ? yourColour(position) : position.to_play;
  const aim = about(state.game).aims[colour];
  let headline = `${position.contract ? SEATS[position.player] : COLOURS[colour]} to move`;
  let detail = capital(aim);
  if (againstEngine()) {
    headline = enginesTurn() ? 'hexane is thinking' : 'Your move';
    detail = `You are ${COLOURS[colour]}: ${aim}`;
  }
  const last = stepName(state.node.step);
  if (position.contract) detail = 'Contract: add a stone, or pass to become Red';
  else if (canSwap() && yourTurn()) detail = 'Reply, or swap to take over that stone';
  else if (last === 'swap' || last === 'pass') detail = `${last === 'swap' ? 'Swapped' : 'Passed'}. ${detail}`;
  return [headline, detail];
}

// recent words the last two moves, since the engine's reply can cut off the reading of the first.
function recent(position) {
  const steps = state.node.steps().map((step, i) => [COLOURS[position.colours[i]], stepName(step)].join(' ').trim());
  return steps.slice(againstEngine() ? -2 : -1).map((words) => `${words}. `).join('');
}

// advise puts a word of advice in place of the detail, until the next move.
export function advise(text) {
  $('detail').textContent = text;
  announce(text);
}

export function stall() {
  $('headline').textContent = 'hexane cannot move';
  set($('status'), { 'data-thinking': false });
}

subscribe(() => {
  const { position } = view;
  const [headline, detail] = position.winner ? ending(position) : turn(position);
  $('headline').textContent = headline;
  $('detail').textContent = detail;
  set($('turn'), { 'data-colour': position.winner ?? position.stone });
  set($('status'), { 'data-thinking': enginesTurn(), 'data-over': position.winner !== null });
  set($('swap'), { hidden: !(yourTurn() && canSwap()), 'data-hinted': false });
  set($('pass'), { hidden: !(yourTurn() && position.legal.includes('pass')), 'data-hinted': false });
  $('review').hidden = !position.winner || state.mode !== 'play';
  document.title = state.mode === 'learn' ? 'Rules and tips · hexane' : `${headline} · hexane`;
  if (state.mode !== 'learn') announce(`${recent(position)}${headline}. ${detail}.`);
});
