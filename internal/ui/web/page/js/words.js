// What the page calls things. The rules themselves are the server's.

export const COLOURS = { black: 'Red', white: 'Blue' };
export const SEATS = { first: 'First player', second: 'Second player' };

export const other = (colour) => (colour === 'black' ? 'white' : 'black');
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const count = new Intl.NumberFormat('en', { notation: 'compact' }).format;

const SIDES = { black: 'join top to bottom', white: 'join left to right' };
const ISLANDS = 'join two opposite islands';

const GAMES = {
  hex: {
    title: 'Hex',
    sizes: ['7', '9', '11', '13'],
    aims: SIDES,
    rules: 'Take turns to place a stone. Red wins by joining top to bottom, Blue by joining left to right. Corners belong to both.',
  },
  rectangle: {
    title: 'Rectangle',
    sizes: ['7x9', '10x11', '13x15'],
    aims: SIDES,
    rules: 'Hex on a rectangle. Red joins the jagged top and bottom, Blue the straight left and right. Sizes are rows by columns.',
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

// stepName is a step as the move list shows it.
export function stepName(step) {
  if (/^\w\w:/.test(step)) return 'set-up';
  return step.replace(/^\w:/, '').replace(/^swap-.*/, 'swap');
}
