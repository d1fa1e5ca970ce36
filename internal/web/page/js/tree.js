// A game with its variations. Steps are the API's, and the rules behind them are the server's.
//
// As text, steps are joined by commas, and each alternative to a step follows
// it in brackets: "f6,e7(d5,d6),c3".

const MOST_NESTING = 2000;

// NOTE stands in for the step of a record's node that has none, such as a comment by itself.
export const NOTE = 'note';

export class Node {
  children = [];
  // properties are a record's, each {name, values}. A record's node can hold several
  // steps: the first has the properties, and the others are joined to it.
  properties = [];
  joined = false;
  forfeit = false;
  // followed is the child that stepping forward leads to, if not the first.
  followed = null;

  constructor(parent = null, step = '') {
    this.parent = parent;
    this.step = step;
    this.depth = parent ? parent.depth + 1 : 0;
    this.isMove = parent !== null && step !== NOTE && !/^\w\w:/.test(step);
    // number counts the moves so far, and key names the position.
    this.number = (parent?.number ?? 0) + this.isMove;
    this.key = (parent?.key ?? '') + (parent && step !== NOTE ? `,${step}` : '');
  }

  add(step) {
    this.children.push(new Node(this, step));
    return this.children.at(-1);
  }

  // child returns the node after a step, which is added if it is new.
  child(step) {
    return this.children.find((child) => child.step === step) ?? this.add(step);
  }

  // promote puts this node on the main line.
  promote() {
    for (const node of this.path().slice(1)) node.remove().children.unshift(node);
    return this;
  }

  get #holder() {
    return this.joined ? this.parent.#holder : this;
  }

  values(name) {
    return this.#holder.properties.filter((property) => property.name === name).flatMap((property) => property.values);
  }

  // setValue replaces a property where it stands. No text removes it.
  setValue(name, text) {
    const holder = this.#holder;
    const place = holder.properties.findIndex((property) => property.name === name);
    holder.properties = holder.properties.filter((property) => property.name !== name);
    if (text) holder.properties.splice(place < 0 ? Infinity : place, 0, { name, values: [text] });
  }

  // hasNotes reports whether this node or any after it has properties.
  hasNotes() {
    const nodes = [this];
    for (const node of nodes) nodes.push(...node.children);
    return nodes.some((node) => node.properties.length > 0);
  }

  remove() {
    this.parent.children = this.parent.children.filter((child) => child !== this);
    this.parent.followed = null;
    return this.parent;
  }

  // path lists the nodes from the root to this one.
  path() {
    const nodes = [];
    for (let node = this; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  steps() {
    return this.path().slice(1).map((node) => node.step).filter((step) => step !== NOTE);
  }

  // line is the path, continued to the end of the variation last visited.
  line() {
    const nodes = this.path();
    for (let node = this; (node = node.followed ?? node.children[0]); ) nodes.push(node);
    return nodes;
  }

  mainLine() {
    const nodes = [];
    for (let node = this; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  follow() {
    for (let node = this; node.parent; node = node.parent) node.parent.followed = node;
  }
}

// write returns a tree as text, and its nodes in the order written, the root first.
export function write(root) {
  const nodes = [root];
  const line = (first) => {
    const parts = [];
    for (let node = first; node; node = node.children[0]) {
      nodes.push(node);
      const [main, ...others] = node.parent.children;
      parts.push(node.step + (node === main ? others.map((other) => `(${line(other)})`).join('') : ''));
    }
    return parts.join(',');
  };
  return { text: line(root.children[0]), nodes };
}

// read is the reverse of write, and returns the nodes.
export function read(text) {
  const nodes = [new Node()];
  const open = [];
  let node = nodes[0];
  for (const token of text.toLowerCase().match(/[()]|[^(),\s]+/g) ?? []) {
    if (token === '(') {
      if (!node.parent) throw new SyntaxError('a variation comes before any move');
      if (open.push(node) > MOST_NESTING) throw new SyntaxError(`variations nest more than ${MOST_NESTING} deep`);
      node = node.parent;
    } else if (token === ')') {
      if (!(node = open.pop())) throw new SyntaxError('a bracket closes no variation');
    } else {
      nodes.push((node = node.add(token)));
    }
  }
  if (open.length) throw new SyntaxError('a variation is not closed');
  return nodes;
}
