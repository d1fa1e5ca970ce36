// The puzzles, in a chapter for each grade.

import { call } from '../api.js';
import { run } from './course.js';

const TASK = 'Exactly one move wins. Find it, and keep the win against the best defence.';

const exerciseOf = ({ id, size, moves, answer }) =>
  ({ id, size, moves: moves.split(' '), answers: [answer], line: [], shaded: [], task: TASK, moral: `${answer} was the only way to win.` });

run(async () => {
  const grades = Map.groupBy((await call('puzzles')).puzzles, (puzzle) => puzzle.grade);
  return [...grades].map(([grade, puzzles]) => ({ title: `Grade ${grade}`, exercises: puzzles.map(exerciseOf) }));
});
