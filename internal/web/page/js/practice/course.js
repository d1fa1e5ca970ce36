// A page of exercises in chapters: its contents, its address, and the way from one to the next.

import './frame.js';

import { report } from '../api.js';
import { $, html, notify, onClick, onKeys, set } from '../dom.js';
import * as progress from './progress.js';
import { start } from './stage.js';

const MARKS = { solved: 'solved at the first try', helped: 'solved with help', tried: 'tried' };

// entries has each exercise with its link in the contents.
let entries;
let sections;
let current;

function build(chapters) {
  sections = chapters.map(({ title, exercises }) => {
    const own = exercises.map((exercise, i) => ({
      exercise,
      name: `${title}, ${i + 1} of ${exercises.length}`,
      link: html('a', { href: `#${exercise.id}` }, i + 1),
    }));
    const score = html('span');
    const node = html('details', { name: 'chapter' },
      html('summary', {}, title, score),
      html('ol', {}, ...own.map(({ link }) => html('li', {}, link))));
    return { own, score, node };
  });
  entries = sections.flatMap(({ own }) => own);
  $('contents').append(...sections.map(({ node }) => node));
}

function showProgress() {
  const marks = progress.marks();
  for (const entry of entries) {
    const mark = marks[entry.exercise.id];
    const label = [entry.name, MARKS[mark]].filter(Boolean).join(', ');
    set(entry.link, { 'data-mark': mark, 'aria-current': entry === current && 'true', 'aria-label': label, title: label });
  }
  for (const { own, score } of sections) {
    score.textContent = `${own.filter(({ exercise }) => progress.isDone(marks[exercise.id])).length} of ${own.length}`;
  }
}

// following returns the next exercise that is not done, or just the next if all are.
function following(entry) {
  const [marks, at] = [progress.marks(), entries.indexOf(entry) + 1];
  const round = [...entries.slice(at), ...entries.slice(0, at)];
  return round.find((next) => next !== entry && !progress.isDone(marks[next.exercise.id])) ?? round[0];
}

const find = (id) => entries.find(({ exercise }) => exercise.id === id);

function resume() {
  const last = find(progress.lastOpened());
  return last && !progress.isDone(progress.marks()[last.exercise.id]) ? last : following(last);
}

async function openAddress() {
  const id = location.hash.slice(1);
  notify(id && !find(id) ? 'This address names an exercise that this hexane does not have.' : '');
  current = find(id) ?? resume();
  history.replaceState(null, '', current.link.hash);
  progress.opened(current.exercise.id);
  $('title').textContent = current.name;
  current.link.closest('details').open = true;
  showProgress();
  scrollTo(0, 0);
  await start(current.exercise, showProgress);
  set(document.body, { 'data-ready': true });
}

const goOn = () => current && location.assign(following(current).link.hash);

// run fills the page with the chapters that load resolves to, each {title, exercises}.
export function run(load) {
  load().then((chapters) => {
    build(chapters);
    addEventListener('hashchange', openAddress);
    return openAddress();
  }).catch(report);
}

addEventListener('download', ({ detail }) => ($('detail').textContent = detail));
onClick('notice-close', notify);
onClick('onward', goOn);
onKeys(() => true, { n: goOn });
