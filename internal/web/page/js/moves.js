// Stepping through a game: the move list with its tree of variations, and the buttons and keys.

import * as api from './api.js';
import { $, button, html, onClick, onKeys } from './dom.js';
import { look } from './preferences.js';
import { gameLine, here, leftGameAt, positionAt, replaceGame, setAside, state, subscribe, update, view } from './store.js';
import { board, layer, playOn } from './table.js';
import { NOTE, write } from './tree.js';
import { SIGNS, verdicts } from './verdicts.js';
import { COLOURS, stepName } from './words.js';

// In a tree of more than MOST_UNFOLDED nodes, a variation shows only its first FOLDED steps until it is entered.
const [MOST_UNFOLDED, FOLDED] = [300, 4];

export const go = (node) => node && node !== state.node && update({ node }, 'replace');

// coloursOf returns the colour of each move along some lines. Only the server knows who moves when.
async function coloursOf(lines, signal) {
  const coloured = await Promise.all(lines.map(async (line) => {
    const { colours } = await positionAt(line.at(-1), signal);
    return line.slice(1).filter((node) => node.step !== NOTE).map((node, i) => [node, colours[i]]);
  }));
  return new Map(coloured.flat());
}

function tree(game, shown, colours) {
  const judged = verdicts();
  const folding = write(state.root).nodes.length > MOST_UNFOLDED;
  const onLine = (node) => shown[node.depth] === node;

  const item = (node, starts) => {
    const [colour, verdict] = [colours.get(node), judged.get(node)?.verdict];
    const name = stepName(node.step);
    const words = [node.isMove && `${node.number}.`, COLOURS[colour], name, verdict in SIGNS && verdict, starts && '(variation)'];
    return html('li', {}, button({
      class: starts && 'alternative',
      tabindex: node === (state.node.parent ? state.node : shown[1]) ? 0 : -1,
      'data-colour': colour,
      'data-verdict': verdict in SIGNS && verdict,
      'data-comment': node.values('C').length > 0,
      'aria-label': words.filter(Boolean).join(' '),
      'aria-current': node === state.node,
    }, () => go(node), html('small', {}, node.isMove ? node.number : ''), name + (SIGNS[verdict] ?? '')));
  };

  const variation = (first) => {
    const items = [];
    const folded = folding && !onLine(first);
    for (let node = first; node; node = node.children[0]) {
      if (folded && items.length === FOLDED) {
        items.push(html('li', { 'aria-hidden': true }, '…'));
        break;
      }
      items.push(item(node, node === first));
      if (node !== first && !folded) items.push(...node.parent.children.slice(1).map(variation));
    }
    return html('li', { class: 'variation' }, html('ol', {}, ...items));
  };

  return [
    ...game.slice(1).flatMap((node) => [item(node, false), ...node.parent.children.slice(1).map(variation)]),
    ...game.at(-1).children.map(variation),
  ];
}

async function listMoves() {
  // On a board with no game, the first line tried stands in for one.
  const [game, shown] = [state.played ? gameLine() : state.root.mainLine(), state.node.line()];
  const colours = await coloursOf([game, shown], view.signal);
  const focused = $('moves').contains(document.activeElement);
  $('moves').replaceChildren(...tree(game, shown, colours));
  const current = $('moves').querySelector('[aria-current]');
  $('moves').scrollTop = current ? current.offsetTop - $('moves').clientHeight / 2 : 0;
  if (focused) $('moves').querySelector('[tabindex="0"]')?.focus({ preventScroll: true });
}

// triedStones numbers the stones played since the game was left.
function triedStones(left) {
  const tried = state.node.path().slice(left.depth + 1).filter((node) => node.isMove);
  const stands = (name) => board.cells.get(name)?.node.hasAttribute('data-stone');
  return new Map(tried.map((node, i) => [stepName(node.step), { text: String(i + 1) }]).filter(([name]) => stands(name)));
}

subscribe(() => {
  const left = state.mode === 'analyse' ? leftGameAt() : null;
  $('return').hidden = !left || view.tool !== null;
  if (state.mode !== 'analyse') return;
  for (const id of ['first', 'back', 'cut']) $(id).disabled = !state.node.parent;
  for (const id of ['next', 'last']) $(id).disabled = !ahead().length;
  $('play-on').disabled = view.position.winner !== null;
  $('adopt').hidden = !left;
  if (left && look.numbers === 'off') layer('tried', triedStones(left));
  listMoves().catch(api.report);
});

// shownLine is the line that stepping follows. From the game it never strays into a variation.
export const shownLine = () => (state.played && !leftGameAt() ? gameLine() : state.node.line());
const ahead = () => shownLine().slice(state.node.depth + 1);

// sideways moves to the next or previous way of playing the move shown.
function sideways(by) {
  const siblings = state.node.parent?.children ?? [];
  const beyondEnd = by > 0 && state.node === gameLine().at(-1) && state.node.children[0];
  go(siblings[siblings.indexOf(state.node) + by] ?? beyondEnd);
}

const steps = {
  first: () => go(state.root),
  back: () => go(state.node.parent),
  next: () => go(ahead()[0]),
  last: () => go(ahead().at(-1)),
  return: () => go(leftGameAt()),
};
for (const [id, step] of Object.entries(steps)) onClick(id, step);

onKeys(() => state.mode === 'analyse', {
  Home: steps.first, ArrowLeft: steps.back, ',': steps.back, ArrowRight: steps.next, '.': steps.next, End: steps.last,
});
onKeys(() => state.mode === 'analyse' && !view.tool, { Escape: steps.return });
// Where there is no variation to change to, these keys scroll the page as usual.
onKeys(() => state.mode === 'analyse' && (state.node.parent?.children.length > 1 || (state.node.children.length && !ahead().length)), {
  ArrowUp: () => sideways(-1), ArrowDown: () => sideways(1),
});

onClick('cut', () => {
  if (!state.node.parent) return;
  const inGame = gameLine().includes(state.node);
  const [cut, left] = [state.node, here()];
  const changes = { node: cut.parent, played: inGame ? cut.parent.depth : state.played };
  if (!cut.hasNotes()) setAside('Moves deleted');
  cut.remove();
  // Back must bring deleted notes back, so they stay with the game as it was.
  if (cut.hasNotes()) replaceGame('Moves deleted', { ...changes, review: state.review, annotated: state.annotated }, left);
  else update(changes);
});

onClick('adopt', () => {
  setAside('The variation is now the game');
  update({ played: state.node.line().at(-1).promote().depth });
});

onClick('play-on', () => view.ready && playOn());
