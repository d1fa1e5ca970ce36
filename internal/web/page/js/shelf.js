// Games that were set aside. Whatever discards one can be undone at once, or later from the list in "Load a game".

import { $, button, html, isTyping, onClick } from './dom.js';
import { discard, info, reopen } from './store.js';
import { about, plural, sizeName } from './words.js';
import * as work from './work.js';

const MOST_KEPT = 10;
const OFFER_MS = 12_000;

// unstored is the shelf while storage refuses it.
let unstored = null;
// offered is the work that Undo brings back.
let offered = null;
let timer;

const shelf = () => unstored ?? [work.fetchStored('localStorage', 'shelf')].flat().filter(work.isWork);

function keep(lost) {
  const kept = [lost, ...shelf().filter((other) => !work.isSame(other, lost))].slice(0, MOST_KEPT);
  let count = kept.length;
  while (count > 0 && !work.store('localStorage', 'shelf', kept.slice(0, count))) count--;
  unstored = count < kept.length ? kept : null;
}

function offer(text, verb = 'Undo') {
  clearTimeout(timer);
  $('discarded').hidden = !text;
  $('discarded-text').textContent = text ?? '';
  $('restore').textContent = verb;
  if (text) timer = setTimeout(() => $('discarded').matches(':hover, :focus-within') || offer(), OFFER_MS);
}

function bringBack(stored) {
  discard();
  offer();
  offered = null;
  reopen(stored);
}

addEventListener('discard', ({ detail: { why, lost, verb } }) => {
  if (work.isEmpty(lost)) return;
  keep(lost);
  if (!why) return;
  offered = lost;
  offer(why, verb);
});

function describe(stored) {
  const { game, size, root, played } = work.unpack(stored.hash, [stored], info);
  const main = root.mainLine();
  const names = ['PB', 'PW'].flatMap((name) => root.values(name)).join(' – ');
  const opening = main.filter((node) => node.isMove).slice(0, 5).map((node) => node.step).join(' ');
  return [`${about(game).title} ${sizeName(size)}, ${plural(main.at(played || -1).number, 'move')}`, names || opening];
}

// listShelf fills the list, and calls back when one of its games is chosen.
export function listShelf(onChosen) {
  const rows = shelf().flatMap((stored) => {
    try {
      const [title, more] = describe(stored);
      const choose = () => {
        bringBack(stored);
        onChosen();
      };
      return html('li', {}, button({}, choose, html('strong', {}, title), html('small', {}, more)));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return []; // another release of hexane stored it
    }
  });
  $('shelf').replaceChildren(...rows);
  $('shelf-part').hidden = !rows.length;
}

onClick('restore', () => offered && bringBack(offered));
onClick('discarded-close', offer);
addEventListener('pointerdown', ({ target }) => $('discarded').contains(target) || offer());
addEventListener('keydown', (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === 'z' && offered && !isTyping(event)) bringBack(offered);
});
