// One attempt at an exercise, against the solver. It touches no part of the page.

import * as api from '../api.js';

// BEAT is the least time, in milliseconds, between the learner's stone and the reply.
const BEAT = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 350;

// An exercise is {size, moves, answers, line, toTheEnd}: its position, the moves that win
// there, play that the opponent keeps to while the learner does, and whether bridges end it.
export class Attempt {
  // turns has the start, and the state after each of the learner's moves with its reply.
  // Each is {played, position, verdict, move, reply, bridges}. The verdict is 'start',
  // 'right', 'won', 'wrong' (the move that lost) or 'lost' (any move after that).
  turns = [];
  #stop = new AbortController();

  constructor(exercise) {
    this.exercise = exercise;
  }

  get now() {
    return this.turns.at(-1);
  }

  // mistake is the turn that threw the win away, if any.
  get mistake() {
    return this.turns.find((turn) => turn.verdict === 'wrong');
  }

  get over() {
    return this.now.verdict === 'won' || Boolean(this.now.position.winner);
  }

  async begin() {
    const [shape, position] = await Promise.all([api.shape('hex', this.exercise.size), this.#position([])]);
    this.#stop.signal.throwIfAborted();
    Object.assign(this, { shape, colour: position.to_play });
    this.turns.push({ played: [], position, verdict: 'start' });
  }

  abandon() {
    this.#stop.abort();
  }

  // play judges a move and answers it. onPlaced gets the position in between.
  async play(move, onPlaced) {
    const beat = new Promise((wake) => setTimeout(wake, BEAT));
    const played = [...this.now.played, move];
    const position = await this.#position(played);
    onPlaced(position);
    const solved = await this.#solve(played);
    const winning = solved.winner === this.colour;
    const scripted = this.#scripted(played);
    if (winning && (position.winner || (solved.settled && !scripted && !this.exercise.toTheEnd))) {
      this.turns.push({ played, position, move, verdict: 'won', bridges: solved.bridges });
      return;
    }
    const reply = scripted ?? solved.move;
    played.push(reply);
    const [answered] = await Promise.all([this.#position(played), beat]);
    this.#stop.signal.throwIfAborted();
    const verdict = winning ? 'right' : this.mistake ? 'lost' : 'wrong';
    this.turns.push({ played, position: answered, move, reply, verdict, bridges: winning ? [] : solved.bridges });
  }

  // takeBack returns to before the mistake, or else to before the last move.
  takeBack() {
    this.turns.length = Math.max(1, this.turns.indexOf(this.mistake ?? this.now));
  }

  async hint() {
    const { played } = this.now;
    return this.#scripted(played) ?? (played.length ? (await this.#solve(played)).move : this.exercise.answers[0]);
  }

  #scripted(played) {
    const { line } = this.exercise;
    return played.every((move, i) => move === line[i]) ? line[played.length] : undefined;
  }

  #request(played) {
    return { size: this.exercise.size, moves: [...this.exercise.moves, ...played] };
  }

  #position(played) {
    return api.position(this.#request(played), this.#stop.signal);
  }

  #solve(played) {
    return api.post('practice', this.#request(played), { signal: this.#stop.signal });
  }
}
