// JSON in the browser's storage, which can be full, damaged or switched off.

// A static host's other pages share the storage.
const PREFIX = 'hexane-';

function attempt(use, otherwise) {
  try {
    return use();
  } catch {
    return otherwise;
  }
}

const storage = (name) => ({
  get: (key) => attempt(() => JSON.parse(window[name].getItem(PREFIX + key)), null),
  // set reports whether the value was stored.
  set: (key, value) => attempt(() => {
    window[name].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  }, false),
  remove: (key) => attempt(() => window[name].removeItem(PREFIX + key)),
  keys: () => attempt(() => Object.keys(window[name]).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)), []),
});

export const local = storage('localStorage');
export const session = storage('sessionStorage');
