// The lessons, a chapter each.

import { call } from '../api.js';
import { run } from './course.js';

function exerciseOf({ black = [], white = [], last, last_colour: colour, answers, line, shaded = [], to_the_end: toTheEnd, ...rest }) {
  const setUp = [...black.map((cell) => `ab:${cell}`), ...white.map((cell) => `aw:${cell}`)].join('+');
  const moves = [setUp, last && `${colour[0]}:${last}`].filter(Boolean);
  return { ...rest, moves, answers: answers.split(' '), line: line?.split(' ') ?? [], shaded, toTheEnd };
}

run(async () => (await call('lessons')).lessons.map(({ title, exercises }) => ({ title, exercises: exercises.map(exerciseOf) })));
