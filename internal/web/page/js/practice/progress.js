// What the learner has done, kept in the browser. docs/practice.md describes the format.

const KEY = `hexane-${document.body.dataset.mode}`;
const VERSION = 1;

let kept = { version: VERSION, last: null, marks: {} };
let newer = false;

// read looks again each time, since another tab may have written.
function read() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY));
    newer = stored?.version > VERSION;
    if (stored?.version === VERSION) kept = { ...stored, marks: { ...stored.marks } };
  } catch {
    // Storage is off or damaged, so progress starts from what this page has seen.
  }
  return kept;
}

function change(edit) {
  edit(read());
  try {
    if (!newer) localStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // Storage is off or full, so progress lasts until a reload.
  }
}

// marks has 'tried', 'helped' or 'solved' for each exercise begun, by id.
export const marks = () => read().marks;
export const isDone = (mark) => mark === 'helped' || mark === 'solved';

export const lastOpened = () => read().last;
export const opened = (id) => change((progress) => (progress.last = id));

// stumbled records a wrong move or a hint, after which a win counts as helped.
export const stumbled = (id) => change((progress) => (progress.marks[id] ??= 'tried'));

export const finished = (id) => change(({ marks: all }) => {
  if (!isDone(all[id])) all[id] = all[id] ? 'helped' : 'solved';
});
