// The parts that the puzzles' page and the lessons' page have in common.

import { html, svg } from '../dom.js';

const PAGES = [
  ['Play', './#mode=play'],
  ['Analyse', './#mode=analyse'],
  ['Puzzles', 'puzzles.html'],
  ['Lessons', 'lessons.html'],
  ['Rules', './#mode=learn'],
];

const button = (id, text, attributes) => html('button', { type: 'button', id, ...attributes }, text);
const shortcut = (id, text, key) => button(id, text, { 'aria-keyshortcuts': key, title: `${text} (${key})` });
const link = ([text, href]) => html('a', { href, 'aria-current': href === `${document.body.dataset.mode}.html` && 'page' }, text);

const themeIcon = svg('svg', { viewBox: '0 0 24 24' },
  svg('circle', { cx: 12, cy: 12, r: 8 }),
  svg('path', { d: 'M12 4a8 8 0 0 1 0 16Z', fill: 'currentColor' }));

document.body.append(
  html('header', {},
    html('h1', {}, html('img', { src: 'icon.svg', alt: '', width: 26, height: 26 }), html('span', {}, 'hexane')),
    html('nav', { class: 'segments', 'aria-label': 'Mode' }, ...PAGES.map(link)),
    button('theme', themeIcon, { class: 'quiet', 'aria-label': 'Switch between light and dark', title: 'Light or dark' })),
  html('div', { id: 'notice', role: 'alert', hidden: true },
    html('span', { id: 'notice-text' }),
    button('notice-close', '×', { class: 'quiet', 'aria-label': 'Dismiss' })),
  html('div', { id: 'announcer', class: 'unseen', 'aria-live': 'polite', 'aria-atomic': true }),
  html('main', { id: 'practice' },
    html('section', { id: 'brief', class: 'card', 'aria-labelledby': 'title' },
      html('div', { class: 'card-head' }, html('h2', { id: 'title' }), html('a', { id: 'study' }, 'Analyse')),
      html('p', { id: 'task' })),
    html('section', { id: 'stage', 'aria-label': 'Game' },
      html('div', { id: 'status', 'data-thinking': true },
        html('span', { id: 'turn', class: 'chip', 'aria-hidden': true }),
        html('div', {}, html('strong', { id: 'headline' }, 'Loading'), html('span', { id: 'detail' })),
        button('swap', 'Swap', { class: 'primary', hidden: true })),
      html('div', { id: 'table' }, svg('svg', { id: 'board', class: 'board', role: 'grid', 'aria-describedby': 'board-keys' })),
      html('p', { id: 'board-keys', class: 'unseen' }, 'Arrow keys choose a cell. Enter places a stone.'),
      html('div', { class: 'toolbar' },
        shortcut('undo', 'Take back', 'U'), shortcut('hint', 'Hint', 'H'), shortcut('onward', 'Next', 'N'))),
    html('nav', { id: 'contents', class: 'card', 'aria-label': 'Contents' })),
);
