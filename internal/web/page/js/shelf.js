// The way back to a game that was set aside: Undo at once, or later the list in "Load a game".

import { $, button, html, isTyping, onClick } from './dom.js';
import * as library from './library.js';
import { isInHand, readAddress, reopen } from './store.js';
import { about, plural, sizeName, stepName } from './words.js';
import * as work from './work.js';

const OFFER_MS = 12_000;

// offered is the place that Undo returns to, for just as long as the offer shows.
let offered = null;
let timer;

function withdraw() {
  clearTimeout(timer);
  offered = null;
  $('discarded').hidden = true;
}

function bringBack(place) {
  withdraw();
  reopen(place);
}

addEventListener('discard', ({ detail: { why, place, verb } }) => {
  withdraw();
  offered = place;
  $('discarded').hidden = false;
  $('discarded-text').textContent = why;
  $('restore').textContent = verb;
  const expire = () => {
    if ($('discarded').matches(':hover, :focus-within')) timer = setTimeout(expire, 1000);
    else withdraw();
  };
  timer = setTimeout(expire, OFFER_MS);
});

function describe(stored) {
  const { game, size, root, played } = readAddress(stored.hash);
  const main = root.mainLine();
  const names = ['PB', 'PW'].flatMap((name) => root.values(name)).join(' – ');
  const opening = main.filter((node) => node.isMove).slice(0, 5).map((node) => stepName(node.step)).join(' ');
  const comments = stored.notes.filter(({ properties }) => properties.some(({ name }) => name === 'C')).length;
  const counts = [plural(main.at(played || -1).number, 'move'), ...(comments ? [plural(comments, 'comment')] : [])];
  const saved = new Date(stored.saved).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return [`${about(game).title} ${sizeName(size)}, ${counts.join(', ')}`, [names || opening, saved].filter(Boolean).join(' · ')];
}

// row is for games with the same moves and notes. Removing them can be undone while the list shows.
function row(twins, onChosen) {
  const [title, more] = describe(twins[0]);
  const open = button({ class: 'open' }, () => {
    bringBack(twins[0]);
    onChosen();
  }, html('strong', {}, title), html('small', {}, more));
  const remove = button({ class: 'small remove' }, () => {
    open.disabled = !open.disabled;
    remove.textContent = open.disabled ? 'Undo' : 'Remove';
    for (const { id, ...game } of twins) {
      if (open.disabled) library.remove(id);
      else library.recover(id, game);
    }
  }, 'Remove');
  return html('li', {}, open, remove);
}

// listShelf fills the list, and calls back when one of its games is chosen.
export function listShelf(onChosen) {
  const others = library.list().filter((game) => !isInHand(game));
  const rows = [...Map.groupBy(others, work.content).values()].flatMap((twins) => {
    try {
      return row(twins, onChosen);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return []; // another release of hexane stored it
    }
  });
  $('shelf').replaceChildren(...rows);
  $('shelf-part').hidden = !rows.length;
}

onClick('restore', () => offered && bringBack(offered));
onClick('discarded-close', withdraw);
// Going on with the new game ends the offer.
addEventListener('click', ({ target }) => $('discarded').contains(target) || withdraw(), { capture: true });
addEventListener('input', withdraw, { capture: true });
addEventListener('popstate', withdraw);
addEventListener('keydown', (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === 'z' && offered && !isTyping(event)) bringBack(offered);
});
