// The page's board: whose turn it is there, what choosing a cell does, and the marks on it.

import { $, announce, onClick, onKeys } from './dom.js';
import { ARROWS, PlayableBoard } from './playable.js';
import { look, rememberSettings } from './preferences.js';
import { info, newGame, state, subscribe, update, view } from './store.js';
import { stepName } from './words.js';

export const board = new PlayableBoard($('board'), $('status'), place);

// tools maps a view.tool to what it does with a cell, or with a step, in place of playing it.
export const tools = { cell: {}, step: {} };

export const againstEngine = () => state.mode === 'play' && state.you !== 'both' && !state.record;

export const yourColour = () => ((state.you === 'first') === view.position.traded ? 'white' : 'black');

// handicapLeft is how many stones the person has yet to place before the game starts.
export const handicapLeft = () =>
  (againstEngine() && !view.shape.contract && !state.node.number ? Math.max(0, state.handicap - state.node.depth) : 0);

export const enginesTurn = () => againstEngine() && !view.position.winner && !handicapLeft() && state.you !== view.position.player;

export const yourTurn = () => view.ready && !view.position.winner && !enginesTurn();

export const swapRule = () => state.swap && !(againstEngine() && state.handicap);

// playOn starts a game from the position shown, with the person to move, and perhaps with their move.
export function playOn(...steps) {
  const you = state.you === 'both' ? 'both' : view.position.player;
  newGame('New game from this position', { mode: 'play', you, handicap: 0 }, [...state.node.steps(), ...steps]);
  revealBoard();
}

// play makes a step. In a game it is the main line; in analysis it may start a variation.
export function play(step, history) {
  if (view.tool in tools.step) tools.step[view.tool](step);
  else if (state.mode === 'play' && state.record) playOn(step);
  else update({ node: state.node.child(step) }, history);
}

function place(name) {
  const { position } = view;
  if (view.tool in tools.cell) return tools.cell[view.tool](name);
  if (!yourTurn()) return;
  if (!position.legal.includes(name)) return announce(`${board.cells.get(name).node.getAttribute('aria-label')}: not playable.`);
  if (state.mode === 'play' && !state.borrowed) rememberSettings(state, info);
  // The stone shows before the server has answered.
  const stone = nextStone();
  board.annotate(layers.get('numbers'));
  board.connect();
  board.show({ ...position, [stone]: [...position[stone], name], last: name });
  play(handicapLeft() ? `a${stone[0]}:${name}` : name);
}

export const nextStone = () => (handicapLeft() ? yourColour() : view.position.stone);

export function revealBoard() {
  if (!scrollY) return;
  document.activeElement?.blur();
  scrollTo(0, 0);
}

// LAYERS are the sources of marks. A later one draws over an earlier one, and a preview hides them all.
// The review's are about the move just played, and hide the engine's, which are about the next.
const LAYERS = ['numbers', 'explorer', 'explain', 'engine', 'tried', 'review', 'record'];
const layers = new Map();

// layer replaces one source's marks, until the position changes.
export function layer(name, marks) {
  layers.set(name, marks);
  const merged = new Map();
  const sources = LAYERS.filter((source) => source !== 'engine' || !layers.get('review'));
  for (const [cell, mark] of sources.flatMap((source) => [...(layers.get(source) ?? [])])) {
    merged.set(cell, { ...merged.get(cell), ...mark });
  }
  if (view.ready) board.annotate(layers.get('preview') ?? merged);
}

// moveNumbers marks each stone with the move that placed it, and a mirrored one with S for the swap.
function moveNumbers() {
  const [numbers, setUp] = [new Map(), new Set()];
  let mirrored = false;
  for (const { step, number, isMove } of state.node.path()) {
    if (isMove && /swap(-pieces)?$/.test(step)) {
      mirrored = true;
      numbers.clear();
    } else if (isMove) {
      numbers.set(stepName(step), String(number));
    }
    for (const [, name] of isMove ? [] : step.matchAll(/a[bwe]:(\w+)/g)) {
      numbers.delete(name);
      setUp.add(name);
    }
  }
  const stones = [...view.position.black, ...view.position.white];
  const textOn = (name) => numbers.get(name) ?? (mirrored && !setUp.has(name) ? 'S' : undefined);
  return new Map(stones.filter(textOn).map((name) => [name, { text: textOn(name) }]));
}

subscribe(() => {
  layers.clear();
  if (state.mode === 'learn') return;
  board.verb = null;
  board.present(view.shape, { ...view.position, stone: nextStone() }, yourTurn());
  layer('numbers', look.numbers === 'on' ? moveNumbers() : undefined);
  board.connect();
});

onKeys(() => state.mode === 'play', Object.fromEntries(Object.keys(ARROWS).map((key) => [key, () => board.focus()])));

onClick('swap', () => yourTurn() && play(view.position.swap));
onClick('pass', () => yourTurn() && play('pass'));
