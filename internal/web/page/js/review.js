// The review: the server's, which is the command line's. It marks the mistakes, and names the move that lost.

import * as api from './api.js';
import { $, button, html, onClick, onKeys, set } from './dom.js';
import { go } from './moves.js';
import { retry } from './retry.js';
import { advise } from './status.js';
import { gameLine, known, leftGameAt, redraw, request, state, subscribe, update, view } from './store.js';
import { layer, revealBoard } from './table.js';
import { noteProof, noteResult } from './values.js';
import { SIGNS, VERDICTS, currentReview, explanation, gameKey, reviewing, underSwapRule, verdicts } from './verdicts.js';
import { COLOURS, other, percent, reword, stepName } from './words.js';

// MOST_MISTAKES are listed, the worst first. The move list marks them all.
const MOST_MISTAKES = 6;

const title = ({ number, played }) => `${number}. ${stepName(played)}`;

async function review() {
  // On a board with no game, the line shown becomes one.
  if (!state.played) state.played = state.node.line().at(-1).promote().depth;
  if (!gameLine().at(-1).number || reviewing.running || currentReview()) return update({ mode: 'analyse' });
  const control = new AbortController();
  const mine = (reviewing.running = { key: gameKey(), abort: () => control.abort() });
  // The source says whether a site's swap rule applied.
  const nodes = [{ steps: 0, properties: state.root.properties.filter(({ name }) => name === 'SO') }];
  const asked = { ...request(gameLine().at(-1)), nodes, swap: underSwapRule() };
  $('review-progress').value = 0;
  update({ mode: 'analyse' });
  let found = null;
  try {
    await api.stream('review', asked, { signal: control.signal }, (result) => {
      $('review-progress').value = result.progress;
      found = result.review;
    });
  } finally {
    if (reviewing.running === mine) {
      reviewing.running = null;
      if (found) finish({ ...found, key: mine.key });
      else redraw();
    }
  }
}

// finish goes to the losing move, unless the user has gone elsewhere meanwhile.
function finish(found) {
  const game = gameLine();
  const losing = game.find((node) => node.number === found.losing_move?.number);
  const waiting = state.mode === 'analyse' && !view.tool && state.node === game.at(-1) && document.activeElement !== $('comment');
  redraw({ review: found, node: waiting && losing ? losing : state.node });
}

// shareProofs tells live analysis what the review proved. Under the swap rule its first values are of another game.
function shareProofs(judged) {
  for (const [node, { proven, number, played }] of judged) {
    if (!proven || number <= 2 || view.shape.contract || played === 'resign') continue;
    noteResult(known(node), { proven });
    if (node.step === played) noteProof(known(node.parent), played, proven);
  }
}

// sentences are the command line's. A review stored by an earlier release has only the facts for them.
function sentences({ findings: given, losing_move: losing, lost_by: lostBy, swap, moves }) {
  const lost = moves[losing?.number - 1];
  return given ?? [
    swap && `${swap.swapped ? 'Swapping' : 'Not swapping'} ${moves[0].played} (worth ${percent(swap.winrate)}) was ${swap.verdict}.`,
    lost && `The game was ${losing.proven ? '' : 'probably '}lost by ${lost.number}. ${lost.colour} ${lost.played}${losing.proven ? ' (proven)' : ''}.`,
    lostBy && !losing?.proven && `${other(moves.at(-1).proven)} is proven lost from move ${lostBy} on.`,
  ].filter(Boolean);
}

// MENTION finds a move in a sentence, as "5. Black a1" or "move 5".
const MENTION = /(\d+\. (?:black|white|first player|second player) [a-z][\w-]*|move \d+)/i;

function findings(found, nodes) {
  const visit = (number) => () => {
    go(nodes[number - 1]);
    if ($('status').getBoundingClientRect().top < 0) revealBoard();
  };
  const link = (move) => button({ class: 'link', 'data-colour': move.colour }, visit(move.number), title(move) + (SIGNS[move.verdict] ?? ''));
  const mention = (text) => {
    const number = parseInt(text.replace('move ', ''), 10);
    return text.startsWith('move') ? button({ class: 'link' }, visit(number), text) : link(found.moves[number - 1]);
  };
  const losing = found.moves[found.losing_move?.number - 1];
  const parts = sentences(found).flatMap((sentence) => {
    const words = sentence.split(MENTION).map((part, i) => (i % 2 ? mention(part) : reword(part)));
    if (!losing || !sentence.includes(`lost by ${losing.number}. `)) return html('p', {}, ...words);
    return [
      html('p', { id: 'losing' }, html('strong', {}, ...words), ' ', reword(losing.reason?.text ?? '')),
      button({ id: 'retry-losing', class: 'small' }, () => retry(nodes[losing.number - 1], losing), 'Try this move again')];
  });
  const worst = found.mistakes.slice(0, MOST_MISTAKES).map((number) => link(found.moves[number - 1]));
  parts.push(html('p', { id: 'mistakes' }, ...(worst.length ? ['Worst moves: ', ...worst] : ['No mistakes were found.'])));
  return parts;
}

// showVerdict gives the review's word on the move shown, above the board and on it.
function showVerdict(move) {
  if (!(move?.verdict in VERDICTS)) return;
  const said = `${title(move)} is ${VERDICTS[move.verdict]}`;
  if (!(move.verdict in SIGNS)) return view.position.winner || advise(said);
  advise(explanation(move), said, move.colour);
  layer('review', new Map([
    ...(move.reason?.cells ?? []).map((name) => [name, { zone: 'must-play' }]),
    ...(move.verdict === 'unsure' ? [] : [[move.best, { ring: 'better', ghost: move.colour, text: '★' }]]),
    [move.played, { ring: 'fault', text: SIGNS[move.verdict] }],
  ]));
}

// drawn is the review, the tree and the colours that the findings were made for. They are kept, and so is the focus among them.
let drawn = [];

subscribe(() => {
  if (reviewing.running && reviewing.running.key !== gameKey()) {
    reviewing.running.abort();
    reviewing.running = null;
  }
  const [found, judged, { running }] = [currentReview(), verdicts(), reviewing];
  const here = state.mode === 'analyse' && !view.tool ? judged.get(state.node) : undefined;
  const end = state.played ? gameLine().at(-1) : state.node.line().at(-1);
  const over = view.position.winner && !leftGameAt() && end.number > 0;
  $('review').hidden = !over || view.tool !== null || (state.mode !== 'play' && Boolean(found || running));
  $('retry').hidden = !(here?.verdict in SIGNS);
  if (state.mode !== 'analyse') return;

  set($('review-start'), { hidden: Boolean(found || running), disabled: !end.number });
  $('review-card').hidden = !found && !running;
  $('review-running').hidden = !running;
  if (drawn[0] !== found || drawn[1] !== state.root || drawn[2] !== COLOURS.black) $('findings').replaceChildren(...(found ? findings(found, [...judged.keys()]) : []));
  drawn = [found, state.root, COLOURS.black];
  shareProofs(judged);
  showVerdict(here);
});

const start = () => review().catch(api.report);
const retryHere = () => !$('retry').hidden && view.ready && retry(state.node, verdicts().get(state.node));

onClick('review', start);
onClick('review-start', start);
onClick('review-stop', () => reviewing.running?.abort());
onClick('retry', retryHere);
onKeys(() => state.mode === 'analyse' && !view.tool, { r: start, t: retryHere });
