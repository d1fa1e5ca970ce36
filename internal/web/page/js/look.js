// The choices of how the board is drawn.

import { choices, onChoice, onClick } from './dom.js';
import { LOOKS, TURNS, look, rememberLook, rememberTurn } from './preferences.js';
import { redraw, state, subscribe } from './store.js';
import { board } from './table.js';

const NAMES = {
  'red-blue': 'Red and blue', 'black-white': 'Black and white', two: 'Two sides', four: 'Four sides',
  dots: 'Dots', rings: 'Shaded rings', none: 'None', off: 'Off', on: 'On',
};

// DIAMOND is the turn that lays a rhombus's long diagonal level, with a1 on the left.
const DIAMOND = TURNS - 1;

subscribe(() => {
  const orientations = [['auto', 'Auto'], ['0', 'Flat'], ...(state.game === 'hex' ? [[String(DIAMOND), 'Diamond']] : [])];
  choices('orientations', orientations, String(look.turns[state.game] ?? 'auto'));
  for (const [name, values] of Object.entries(LOOKS)) choices(name, values.map((value) => [value, NAMES[value]]), look[name]);
});

function turnTo(turn) {
  rememberTurn(state.game, turn);
  redraw();
}

const turnBy = (steps) => turnTo(((look.turns[state.game] ?? board.turn) + steps + TURNS) % TURNS);

onChoice('orientations', (value) => turnTo(value === 'auto' ? null : Number(value)));
onClick('turn-left', () => turnBy(-1));
onClick('turn-right', () => turnBy(1));
for (const name of Object.keys(LOOKS)) {
  onChoice(name, (value) => {
    rememberLook({ [name]: value });
    redraw();
  });
}
