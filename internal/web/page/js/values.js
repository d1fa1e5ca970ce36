// What searches, the solver and the review have found, put together so that every part of the page agrees.

import { known, knownAfter } from './store.js';

const forColour = (colour, share) => (colour === 'black' ? share : 1 - share);

// noteProof keeps who wins after a move. Proofs are never forgotten, whichever search comes next.
export function noteProof(facts, move, winner) {
  (facts.proofs ??= new Map()).set(move, winner);
}

// noteResult keeps a search's verdict from Red's side, and its proofs.
export function noteResult(facts, { proven, winrate, to_play: toPlay, playouts = 0, candidates = [] }) {
  for (const candidate of candidates) if (candidate.proven) noteProof(facts, candidate.move, candidate.proven);
  if (facts.value?.proven) return;
  facts.value = { black: proven ? Number(proven === 'black') : forColour(toPlay, winrate), proven, playouts };
}

export const isSearched = (candidate) => Boolean(candidate.visits || candidate.proven);

// combine returns a search's result as corrected by all else that is known of the node and of the
// positions after it: proofs, and values from searches that gave a move more time.
export function combine(node, position, result) {
  const { to_play: mover, legal, stone, contract } = position;
  const { proofs = new Map(), value } = known(node);
  const listed = new Set(result.candidates.map((candidate) => candidate.move));
  const unlisted = legal.filter((move) => !listed.has(move)).map((move) => ({ move, winrate: 0, visits: 0, pv: [move], pv_colours: [stone] }));

  const [candidates, corrected] = [[], []];
  for (const candidate of [...result.candidates, ...unlisted]) {
    // During a contract, a move can change which player a colour stands for.
    const after = contract ? null : knownAfter(node, candidate.move)?.value;
    const lost = value?.proven && value.proven !== mover ? value.proven : null;
    const proven = candidate.proven ?? proofs.get(candidate.move) ?? after?.proven ?? lost;
    if (proven) candidates.push({ ...candidate, proven, winrate: Number(proven === mover) });
    else if (after?.playouts > candidate.visits) corrected.push({ ...candidate, winrate: forColour(mover, after.black), visits: after.playouts });
    else candidates.push(candidate);
  }
  for (const candidate of corrected) {
    const place = candidates.findIndex((other) => !other.proven && other.winrate < candidate.winrate);
    candidates.splice(place < 0 ? Infinity : place, 0, candidate);
  }
  const rank = (candidate) => (candidate.proven === mover ? 0 : candidate.proven ? 3 : candidate.visits ? 1 : 2);
  candidates.sort((a, b) => rank(a) - rank(b));

  const [best] = candidates;
  return { ...result, to_play: mover, candidates, proven: best.proven ?? null, winrate: isSearched(best) ? best.winrate : null };
}
