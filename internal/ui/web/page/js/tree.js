// A game with its variations. Steps are the API's, and mean nothing here.
//
// As text, steps are joined by commas, and each alternative to a step follows
// it in brackets: "f6,e7(d5,d6),c3".

const MOST_NESTING = 2000;

export class Node {
  children = [];
  // followed is the child that stepping forward leads to, if not the first.
  followed = null;

  constructor(parent = null, step = '') {
    this.parent = parent;
    this.step = step;
    this.depth = parent ? parent.depth + 1 : 0;
    this.key = parent ? `${parent.key},${step}` : '';
  }

  // child returns the node after a step, which is added if it is new.
  child(step) {
    let node = this.children.find((child) => child.step === step);
    if (!node) this.children.push((node = new Node(this, step)));
    return node;
  }

  // promote makes this node the first among its siblings.
  promote() {
    this.remove();
    this.parent.children.unshift(this);
    return this;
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
    return this.path().slice(1).map((node) => node.step);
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
      nodes.push((node = node.child(token)));
    }
  }
  if (open.length) throw new SyntaxError('a variation is not closed');
  return nodes;
}
