// The editor: place or erase either colour, and set the turn. One sitting's changes make one step of set-up.

import { $, chip, choices, onChoice, onClick, onKeys, set } from './dom.js';
import { advise } from './status.js';
import { gameLine, newGame, state, subscribe, update, view, watch } from './store.js';
import { board, tools } from './table.js';
import { COLOURS, other } from './words.js';

const BRUSHES = { black: 'ab', white: 'aw', erase: 'ae' };

let brush = 'black';
// sitting is {from, before, stones, turn, node}: the node and the position where editing began,
// each cell that differs from it, whose turn it is to be, and the node that says so.
let sitting = null;

const brushOn = (position, name) => ['black', 'white'].find((colour) => position[colour].includes(name)) ?? 'erase';

function apply() {
  const { from, before, stones, turn, node: earlier } = sitting;
  const parts = Object.entries(BRUSHES).flatMap(([used, kind]) =>
    [...stones].filter(([, stone]) => stone === used).map(([name]) => `${kind}:${name}`));
  if (turn !== before.to_play) parts.push(`pl:${turn[0]}`);
  // Set-up before any move is part of the game. Later it is a variation.
  const isGame = !from.number && gameLine().at(-1) === (earlier ?? from) && !from.children.some((child) => child !== earlier);
  if (parts.length || !earlier?.hasNotes()) earlier?.remove();
  sitting.node = parts.length ? from.add(parts.join('+')) : null;
  if (sitting.node && earlier) sitting.node.properties = earlier.properties;
  const node = sitting.node ?? from;
  update({ node, played: isGame ? node.depth : state.played, tool: 'edit' });
}

tools.cell.edit = (name) => {
  if (!sitting) return;
  const original = brushOn(sitting.before, name);
  // A stone of the colour in hand comes off again.
  const stone = (sitting.stones.get(name) ?? original) === brush ? 'erase' : brush;
  if (stone === original) sitting.stones.delete(name);
  else sitting.stones.set(name, stone);
  apply();
};

function show() {
  const { position, shape } = view;
  const stones = new Set([...position.black, ...position.white]);
  const legal = shape.cells.map((cell) => cell.name).filter((name) => !stones.has(name));
  board.present(shape, { ...position, legal, stone: brush }, brush !== 'erase');
  board.verb = brush === 'erase' ? 'Erase' : 'Place';
  choices('brushes', [['black', chip('black'), COLOURS.black], ['white', chip('white'), COLOURS.white], ['erase', 'Erase']], brush);
  set($('edit-turn'), { 'aria-label': `${COLOURS[sitting.turn]} to move: change` }).replaceChildren(chip(sitting.turn), 'to move');
  advise(`Place or erase stones. ${COLOURS[sitting.turn]} moves next`, 'Editing');
}

// Another game, such as one of another size, starts another sitting.
watch(() => {
  if (sitting && sitting.from.path()[0] !== state.root) sitting = null;
});

subscribe(() => {
  const focused = $('stage').contains(document.activeElement) && !board.root.contains(document.activeElement);
  const editing = view.tool === 'edit';
  if (editing !== (sitting !== null) && focused) $(editing ? 'edit-done' : 'edit').focus({ preventScroll: true });
  if (!editing) {
    sitting = null;
    return;
  }
  sitting ??= { from: state.node, before: view.position, stones: new Map(), turn: view.position.to_play, node: null };
  show();
});

const toggle = () => update({ tool: view.tool === 'edit' ? null : 'edit' }, 'replace');

onClick('edit', toggle);
onClick('edit-done', toggle);
onChoice('brushes', (chosen) => {
  brush = chosen;
  if (view.ready && sitting) show();
});
onClick('edit-turn', () => {
  if (!sitting) return;
  sitting.turn = other(sitting.turn);
  apply();
});
onClick('edit-clear', () => newGame('Board cleared', { tool: 'edit' }));
onKeys(() => state.mode === 'analyse', { e: toggle });
onKeys(() => view.tool === 'edit', { Escape: toggle });
