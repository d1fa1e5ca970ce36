// Play, Analyse and Learn: which parts of the page show, and where the game stands on coming back.

import { $, onClick, set } from './dom.js';
import { showLessons } from './learn.js';
import { state, subscribe, update } from './store.js';

const tabs = document.querySelectorAll('nav button');

function enter(mode) {
  if (!state.root || mode === state.mode) return;
  if (mode === 'play') {
    // Moves tried in analysis are not part of the game.
    const main = state.root.mainLine();
    update({ mode, node: main[state.played] ?? main.at(-1), played: null });
  } else {
    update({ mode, played: state.mode === 'play' ? state.node.depth || null : state.played });
  }
}

subscribe(() => {
  document.body.dataset.mode = state.mode;
  for (const tab of tabs) set(tab, { 'aria-current': tab.value === state.mode && 'page' });
  if (state.mode === 'learn') showLessons();
});

for (const tab of tabs) tab.addEventListener('click', () => enter(tab.value));
onClick('review', () => enter('analyse'));
onClick('more-rules', async () => {
  enter('learn');
  await showLessons();
  requestAnimationFrame(() => $(`learn-${state.game}`)?.focus());
});
