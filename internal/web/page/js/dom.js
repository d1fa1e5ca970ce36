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

// chip is a stone outside the board.
export const chip = (colour) => html('span', { class: 'chip', 'data-colour': colour });

export function button(attributes, act, ...children) {
  const node = html('button', { type: 'button', ...attributes }, ...children);
  node.addEventListener('click', () => act());
  return node;
}

// choices shows radio buttons for a list of [value, ...label], and keeps them while the list is the same.
export function choices(id, options, chosen, name = id) {
  const group = $(id);
  const key = JSON.stringify(options.map(([value, ...label]) => [value, label.filter((part) => typeof part === 'string')]));
  if (group.dataset.key !== key) {
    group.dataset.key = key;
    group.replaceChildren(...options.map(([value, ...label]) =>
      html('label', { 'data-value': value }, html('input', { type: 'radio', name, value }), ...label)));
  }
  for (const input of group.querySelectorAll('input')) input.checked = input.value === chosen;
}

export function onChoice(id, act) {
  $(id).addEventListener('change', ({ target }) => act(target.value));
  // A radio button that kept the focus after a click would take the arrow keys, and change with them.
  $(id).addEventListener('click', ({ target, detail }) => {
    if (detail > 0) target.closest('label')?.querySelector('[type=radio]')?.blur();
  });
}
