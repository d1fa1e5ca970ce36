// The page's tree, to and from the API's form of a record: lines of {moves, nodes, variations}.

import { NOTE, Node } from './tree.js';

// grow adds a line below a node. The outermost line's first node is the root itself.
function grow(from, { moves, nodes = [], variations = [] }, outermost) {
  let [end, used] = [from, 0];
  nodes.forEach(({ steps, properties = [], forfeit = false }, i) => {
    const own = moves.slice(used, (used += steps));
    if (!outermost || i > 0) end = end.add(own.shift() ?? NOTE);
    Object.assign(end, { properties, forfeit });
    for (const step of own) (end = end.add(step)).joined = true;
  });
  for (const step of moves.slice(used)) end = end.add(step);
  for (const variation of variations) grow(end, variation, false);
}

// In SGF the first variation is the game. So where moves were tried after its end, a node with no move comes before them.
// It says whose turn it is, which HexGui would otherwise get wrong.
const END = [{ name: 'N', values: ['End of game'] }];
const endMark = (turn) => ({ moves: [`pl:${turn[0]}`], nodes: [{ steps: 1, properties: END }] });
const marksEnd = ({ step, properties, parent }) =>
  /^pl:.$/.test(step) && JSON.stringify(properties) === JSON.stringify(END) && parent.children.length > 1;

// fromRecord returns the tree, where the game ends in it, and the node to show.
export function fromRecord(record) {
  const root = new Node();
  grow(root, record, true);
  const main = root.mainLine();
  if (marksEnd(main.at(-1)) && main.length > 2) main.pop().remove();
  return { root, played: main.length - 1, node: main.findLast((node) => node.steps().length <= record.at) };
}

// toLine returns a node and all that follows it. end, if there is a game, is {node, turn}: its last node, and who is to play there.
export function toLine(first, end) {
  const [moves, nodes] = [[], []];
  for (let node = first; ; node = node.children[0]) {
    const steps = node.parent && node.step !== NOTE ? [node.step] : [];
    moves.push(...steps);
    if (node.joined && node !== first) nodes.at(-1).steps += steps.length;
    else nodes.push({ steps: steps.length, properties: node.properties, forfeit: node.forfeit });
    const variations = () => node.children.map((child) => toLine(child, end));
    if (node === end?.node && node.children.length) return { moves, nodes, variations: [endMark(end.turn), ...variations()] };
    if (node.children.length !== 1) return { moves, nodes, variations: variations() };
  }
}
