// Draws a shape and its stones in an <svg>. css/board.css gives them their look.

import { set, svg } from './dom.js';
import { UNIT, along, band, footOn, guideCells, hexagon, layOut, pairs, pointList, rings, touching, towards } from './geometry.js';
import { COLOURS } from './words.js';

const lines = (segments) => segments.map((segment) => `M${pointList(segment)}`).join('');

export class Board {
  // cells maps a name to its place and its elements.
  cells = new Map();

  // A picture is a board that only illustrates: it has no roles.
  constructor(root, { picture = false } = {}) {
    this.root = root;
    this.picture = picture;
  }

  // turn is in steps of 30° clockwise. coordinates and guides are as in preferences.js.
  draw(shape, { turn = 0, coordinates = 'none', guides = 'none' } = {}) {
    Object.assign(this, { shape, turn });
    const layout = layOut(shape, turn, coordinates);
    const [outer, inner] = [hexagon(layout.flatTop, 1), hexagon(layout.flatTop, 0.86)];
    this.cells = new Map(layout.cells.map((cell) => [cell.name, { ...cell, ...this.#cell(cell, outer, inner) }]));
    this.#guide(guides);

    const rows = [...Map.groupBy(this.cells.values(), (cell) => cell.row).values()];
    const bands = shape.borders.map((_, i) => band(layout, i));
    const { x, y, width, height } = layout.box;
    this.links = svg('path', { class: 'links' });
    this.wires = svg('g', { class: 'wires', 'aria-hidden': true });
    this.outsides = layout.outsides;
    set(this.root, { viewBox: [x, y, width, height].join(' '), 'data-shape': `${shape.game} ${shape.size}`, 'data-turn': turn });
    this.root.replaceChildren(
      svg('g', { 'aria-hidden': true },
        svg('path', { class: 'outline', d: bands.flatMap((parts) => parts.triangles).map((triangle) => `M${pointList(triangle)}Z`).join('') }),
        ...bands.map((parts, i) => this.#border(parts, i)),
        svg('path', { class: 'seams', d: lines(bands.flatMap((parts) => parts.seams)) }),
        ...layout.labels.map((label) => svg('text', { class: 'coordinate', x: label.x, y: label.y }, label.text))),
      ...rows.map((row) => svg('g', { role: !this.picture && 'row' }, ...row.map((cell) => cell.node))),
      this.links,
      this.wires,
    );
  }

  #guide(guides) {
    if (guides === 'none') return;
    const ringOf = rings([...this.cells.values()], this.shape.borders);
    if (guides === 'rings') for (const [{ node }, ring] of ringOf) set(node, { 'data-shaded': ring % 2 === 1 });
    else for (const { tint } of guideCells(ringOf, this.shape.upright)) tint.before(svg('circle', { class: 'guide', r: 0.09 * UNIT }));
  }

  #cell({ name, x, y }, outer, inner) {
    const tint = svg('polygon', { class: 'tint', points: inner });
    const text = svg('text', { 'aria-hidden': true });
    const node = svg('g', { class: 'cell', 'data-cell': name, role: !this.picture && 'gridcell', transform: `translate(${x} ${y})` },
      svg('polygon', { class: 'tile', points: outer }),
      tint,
      svg('g', { class: 'stone' }, svg('circle', { class: 'disc', r: 0.39 * UNIT }), svg('circle', { class: 'ring', r: 0.24 * UNIT })),
      svg('circle', { class: 'dot', r: 0.1 * UNIT }),
      text);
    return { node, tint, text };
  }

  // Borders that serve the same goal get the same mark: dots, or else diamonds.
  #border({ triangles, marks }, index) {
    const { borders, goals } = this.shape;
    const { owner } = borders[index];
    const goal = goals.filter(({ colour }) => !owner || colour === owner).findIndex((g) => g.borders.includes(index));
    const mark = ({ x, y }) => (goal % 2
      ? svg('path', { class: 'mark', d: `M${x} ${y - 4.6}l4.6 4.6-4.6 4.6-4.6-4.6Z` })
      : svg('circle', { class: 'mark', cx: x, cy: y, r: 3 }));
    return svg('g', { class: 'border', 'data-owner': owner ?? `shared-${goal % 2}` },
      ...triangles.map((triangle) => svg('polygon', { points: pointList(triangle) })),
      ...marks.map(mark));
  }

  // show puts a position on the board. If playable, its legal cells invite a stone.
  show(position, playable = false) {
    const stones = new Map(['black', 'white'].flatMap((colour) => position[colour].map((name) => [name, colour])));
    const [legal, chain] = [new Set(position.legal), new Set(position.chain)];
    set(this.root, { 'data-next': playable && position.stone, 'data-won': chain.size > 0 });
    for (const [name, { node }] of this.cells) {
      const stone = stones.get(name);
      const closed = !stone && !position.winner && !legal.has(name);
      const last = name === position.last;
      const words = [name, stone ? COLOURS[stone] : closed ? 'closed' : 'empty', last && 'last move', chain.has(name) && 'deciding chain'];
      set(node, {
        'data-stone': stone,
        'data-open': legal.has(name),
        'data-closed': closed,
        'data-last': last,
        'data-chain': chain.has(name),
        'aria-label': !this.picture && words.filter(Boolean).join(', '),
      });
    }
    const linked = pairs(position.chain.map((name) => this.cells.get(name))).filter(([a, b]) => touching(a, b));
    set(this.links, { d: lines(linked.map(([a, b]) => [along(a, b, 0.38), along(b, a, 0.38)])) });
  }

  // annotate replaces the marks on cells. Each is {kind, strength, text, ghost, zone, ring, label}, by cell name:
  // zone colours the tile, ring outlines it, and label makes the text stand out.
  annotate(marks = new Map()) {
    this.marks = marks;
    for (const [name, { node, tint, text }] of this.cells) {
      const mark = marks.get(name) ?? {};
      set(node, { 'data-mark': mark.kind, 'data-ghost': mark.ghost, 'data-zone': mark.zone, 'data-ring': mark.ring });
      set(node, { 'data-label': mark.label, 'data-text': mark.text?.length || false });
      set(tint, { 'fill-opacity': mark.strength?.toFixed(2) });
      if (text.textContent !== (mark.text ?? '')) text.textContent = mark.text ?? '';
    }
  }

  // connect replaces the dotted lines. Each is {colour, from, to} between two cells, or {colour, from, border}.
  connect(connections = []) {
    this.connections = connections;
    this.wires.replaceChildren(...connections.map(({ colour, from, to, border }) => {
      const start = this.cells.get(from);
      const end = to ? this.cells.get(to) : footOn(this.outsides[border], start);
      const ends = [towards(start, end, 0.39), towards(end, start, to ? 0.39 : 0.3)];
      return svg('path', { 'data-colour': colour, d: lines([ends]) });
    }));
  }
}
