// Play, Analyse and Rules: which parts of the page show.

import { $, onClick, set } from './dom.js';
import { showLessons } from './learn.js';
import { inMode, state, subscribe, update } from './store.js';

const tabs = document.querySelectorAll('nav button');

function enter(mode) {
  if (state.root && mode !== state.mode) update(inMode(mode));
}

subscribe(() => {
  document.body.dataset.mode = state.mode;
  for (const tab of tabs) set(tab, { 'aria-current': tab.value === state.mode && 'page' });
  if (state.mode === 'learn') showLessons();
});

for (const tab of tabs) tab.addEventListener('click', () => enter(tab.value));
onClick('more-rules', async () => {
  enter('learn');
  await showLessons();
  requestAnimationFrame(() => $(`learn-${state.game}`)?.focus());
});
