// The review of the game in hand, as the other parts of the page read it.

import { gameLine, positionKey, state } from './store.js';
import { reword } from './words.js';

// SIGNS mark the verdicts that fault a move.
export const SIGNS = { inaccuracy: '?!', mistake: '?', blunder: '??', unsure: '(?)' };
export const VERDICTS = {
  best: 'the best move', good: 'a good move', inaccuracy: 'an inaccuracy', mistake: 'a mistake', blunder: 'a blunder', unsure: 'doubtful',
};

// running is the review in progress: {key, abort}.
export const reviewing = { running: null };

export const isReviewing = () => reviewing.running !== null;

export const underSwapRule = () => state.swap && (state.record || !state.handicap);

// gameKey changes with anything that the review depends on.
export const gameKey = () => `${underSwapRule()} ${positionKey(gameLine().at(-1))}`;

// currentReview returns the server's review, unless the game has changed since.
export const currentReview = () => (state.review?.key === gameKey() ? state.review : null);

// verdicts maps each move of the game to the review's word on it.
export function verdicts() {
  const moves = currentReview()?.moves;
  const nodes = gameLine().filter((node) => node.isMove);
  return new Map(moves?.map((move, i) => [nodes[i], move]));
}

// explanation says why a move is faulted, in the command line's words. A review stored by an earlier release has no remarks.
export const explanation = ({ remark, reason, best }) => reword(remark ?? `${reason?.text ?? ''} The engine chose ${best}.`);
