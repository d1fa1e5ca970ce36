// The puzzles, in a chapter for each grade, and one for each player whose games were searched.

import { call } from '../api.js';
import * as own from '../own.js';
import { run } from './course.js';

const TASK = 'Exactly one move wins. Find it, and keep the win against the best defence.';

const exerciseOf = ({ id, size, moves, answer }) =>
  ({ id, size, moves: moves.split(' '), answers: [answer], line: [], shaded: [], task: TASK, moral: `${answer} was the only way to win.` });

const ownExercise = ({ id, size, moves, played, answer }) => ({
  id, size, moves, answers: [answer], line: [], shaded: [],
  task: `The game went ${played}, which lost. Find a win, and keep it against the best defence.`, moral: `The game went ${played}, which lost.`,
});

const ownChapters = () => own.all().filter(({ puzzles }) => puzzles.length)
  .map(({ player, puzzles }) => ({ title: `Wins that ${player.slice(0, 40)} let go`, exercises: puzzles.map(ownExercise) }));

run(async () => {
  const grades = Map.groupBy((await call('puzzles')).puzzles, (puzzle) => puzzle.grade);
  return [...ownChapters(), ...[...grades].map(([grade, puzzles]) => ({ title: `Grade ${grade}`, exercises: puzzles.map(exerciseOf) }))];
});
