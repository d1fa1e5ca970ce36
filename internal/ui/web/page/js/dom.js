// Small helpers over the DOM. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

// set gives a node attributes, and removes those whose value is false or null.
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) node.removeAttribute(name);
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  return node;
}

const maker = (namespace) => (tag, attributes = {}, ...children) => {
  const node = set(document.createElementNS(namespace, tag), attributes);
  node.append(...children);
  return node;
};

export const html = maker('http://www.w3.org/1999/xhtml');
export const svg = maker('http://www.w3.org/2000/svg');

export const onClick = (id, act) => $(id).addEventListener('click', () => act());

export const isTyping = (event) => Boolean(event.target.closest?.('input[type=text], textarea, dialog'));

// onKeys runs shortcuts that nothing nearer the focus has claimed, while active() holds.
export function onKeys(active, shortcuts) {
  addEventListener('keydown', (event) => {
    const act = shortcuts[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const amongRadios = event.target.type === 'radio' && event.key.startsWith('Arrow');
    if (!act || modified || amongRadios || event.defaultPrevented || isTyping(event) || !active()) return;
    event.preventDefault();
    act();
  });
}

// notify shows a problem until it is dismissed or replaced. No text hides it.
export function notify(text = '') {
  $('notice').hidden = !text;
  if ($('notice-text').textContent !== text) $('notice-text').textContent = text;
}

// announce speaks to screen readers.
export function announce(text) {
  if ($('announcer').textContent !== text) $('announcer').textContent = text;
}
