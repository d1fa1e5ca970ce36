// What the page calls things. The rules themselves are the server's.

import { look } from './preferences.js';

const PLAIN = { Red: 'Black', red: 'black', Blue: 'White', blue: 'white' };

// recolour names the stones as the player has them drawn. It is for the page's own words, never the player's.
export const recolour = (text) => (look.stones === 'black-white' ? text.replace(/\b([Rr]ed|[Bb]lue)\b/g, (name) => PLAIN[name]) : text);

export const COLOURS = {
  get black() { return recolour('Red'); },
  get white() { return recolour('Blue'); },
};
export const SEATS = { first: 'First player', second: 'Second player' };

export const other = (colour) => (colour === 'black' ? 'white' : 'black');
export const otherSeat = (seat) => (seat === 'first' ? 'second' : 'first');
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = new Intl.NumberFormat('en', { notation: 'compact' }).format;

const SIDES = { black: 'join top to bottom', white: 'join left to right' };
const ISLANDS = 'join two opposite islands';

const GAMES = {
  hex: {
    title: 'Hex',
    sizes: ['7', '9', '11', '13', '14', '15', '19'],
    sizeHelp: 'Try a number up to 26, or columns by rows, such as 9×7',
    aims: SIDES,
    rules: 'Take turns to place a stone. Red wins by joining the two red sides, Blue by joining the blue ones. Corners belong to both.',
  },
  rectangle: {
    title: 'Rectangle',
    sizes: ['7x9', '10x11', '13x15'],
    sizeHelp: 'Try rows by columns, such as 7×9. The columns must be an odd number, and the rows and half the columns at most 26 together',
    aims: SIDES,
    rules: 'Hex on a rectangle. Red joins the two jagged sides, Blue the straight ones. Sizes are rows by columns.',
  },
  atoll: {
    title: 'Atoll',
    sizes: ['11', '15', '19'],
    onlyThese: true,
    aims: { black: ISLANDS, white: ISLANDS },
    rules: 'Join two opposite islands of your colour: they carry the same mark. Your islands are part of your chains, so any three will do.',
  },
  unlur: {
    title: 'Unlur',
    sizes: ['4', '5', '6', '7', '8'],
    onlyThese: true,
    aims: { black: 'join three sides of one shade', white: 'join two opposite sides' },
    rules: 'In the contract, both place red stones, not on the border, until one passes and becomes Red. Red joins three sides of one shade, Blue two opposite sides. Making only the other’s shape loses.',
  },
};

// about describes a game. One that has no entry above can still be played.
export const about = (game) =>
  GAMES[game] ?? { title: capital(game), sizes: [], aims: { black: 'join your borders', white: 'join your borders' }, rules: '' };

// aimOf says what a colour must do. Top and left mean little once the board is turned further than a phone turns it.
export function aimOf(game, colour, turn = look.turns[game] ?? 0) {
  const { aims } = about(game);
  return aims === SIDES && turn % 6 > 1 ? `join the two ${COLOURS[colour].toLowerCase()} sides` : aims[colour];
}

// stepName is a step as the move list shows it.
export function stepName(step) {
  if (/^\w\w:/.test(step)) return 'set-up';
  return step.replace(/^\w:/, '').replace(/^swap-.*/, 'swap');
}

export const levelName = (level) => (/^\d/.test(level) ? `Level ${level}` : capital(level));
export const sizeName = (size) => size.replace('x', '×');
export const plural = (n, noun) => `${n} ${noun}${n === 1 ? '' : 's'}`;

// reword puts a sentence of the server's, which the command line shares, in the page's terms.
export function reword(text) {
  return text
    .replace(/unacceptable size (".*") for (\w+): .*/, (_, size, game) => {
      const { title, sizes, sizeHelp = `Try ${sizes.join(', ')}` } = about(game);
      return `${title} has no size ${size}. ${sizeHelp}`;
    })
    .replace(/\bswap-(pieces|sides)\b/g, 'swap')
    .replace(/\b(black|white)\b/gi, (colour) => COLOURS[colour.toLowerCase()]);
}
