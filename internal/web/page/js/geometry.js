// Where to draw things, worked out from the server's shape: its cells and the
// points outside them that each border covers. Neighbours are UNIT apart.

export const UNIT = 40;

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const along = (from, to, share) => ({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
export const towards = (from, to, units) => along(from, to, (units * UNIT) / distance(from, to));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const middle = (points) => ({ x: mean(points.map((p) => p.x)), y: mean(points.map((p) => p.y)) });
const same = (a, b) => distance(a, b) < UNIT / 10;

export const touching = (a, b) => Math.abs(distance(a, b) - UNIT) < UNIT / 10;
export const pairs = (list) => list.flatMap((a, i) => list.slice(i + 1).map((b) => [a, b]));
export const pointList = (points) => points.map((p) => `${p.x.toFixed(2)},${p.y.toFixed(2)}`).join(' ');

// layOut places a shape, turned clockwise by some steps of 30°. sides is how many carry coordinates: none, two or four.
export function layOut(shape, turn, sides = 'none') {
  const scaled = ({ x, y }) => ({ x: UNIT * x, y: UNIT * y });
  const level = shape.cells.map((cell) => ({
    name: cell.name,
    column: cell.name.charCodeAt(0),
    row: Number(cell.name.slice(1)),
    ...scaled(cell),
  }));
  const turned = rotation(turn);
  const outsides = shape.borders.map((border) => border.outside.map(scaled).map(turned));
  const [back, straighten] = [rotation(-turn), levelled(level, 0.87)];
  const rim = shape.upright ? (point) => turned(straighten(back(point))) : (point) => point;
  const labels = (sides === 'none' ? [] : coordinates(level, shape.upright, sides === 'four')).map(turned);
  const flatTop = shape.upright !== (turn % 2 === 1);
  return { cells: level.map(turned), outsides, rim, labels, flatTop, box: bounds([...outsides.flat().map(rim), ...labels]) };
}

function rotation(turn) {
  const [sin, cos] = [Math.sin, Math.cos].map((part) => part((turn * Math.PI) / 6));
  return (point) => ({ ...point, x: point.x * cos - point.y * sin, y: point.x * sin + point.y * cos });
}

// levelled moves points that zigzag above or below the cells onto a straight line.
function levelled(cells, gap) {
  const ys = cells.map((cell) => cell.y);
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  return (point) => ({ ...point, y: point.y < top - 1 ? top - gap * UNIT : point.y > bottom + 1 ? bottom + gap * UNIT : point.y });
}

function bounds(points) {
  const margin = UNIT / 4;
  const [xs, ys] = [points.map((p) => p.x), points.map((p) => p.y)];
  const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { x, y, width: Math.max(...xs) + margin - x, height: Math.max(...ys) + margin - y };
}

// coordinates names each column beyond an end that is level with the others, and each row on its left.
// With bothEnds it names them at the other end too, where there is room.
function coordinates(cells, upright, bothEnds) {
  const up = upright ? { x: 0, y: -1 } : { x: -0.5, y: -Math.sqrt(3) / 2 };
  const beyond = (cell, step, units, text) => ({ x: cell.x + step.x * units * UNIT, y: cell.y + step.y * units * UNIT, text });
  const columns = [...Map.groupBy(cells, (cell) => cell.column).values()].map((column) => {
    const ends = [beyond(column[0], up, 1.36, column[0].name[0]), beyond(column.at(-1), up, -1.36, column[0].name[0])];
    return column[0].row === 1 ? ends : ends.reverse();
  });
  const rows = [...Map.groupBy(cells, (cell) => cell.row).values()].map((row) => {
    const [across, gap] = [row.toSorted((a, b) => a.column - b.column), upright ? 1.25 : 1.42];
    return [beyond(across[0], { x: -1, y: 0 }, gap, row[0].row), beyond(across.at(-1), { x: 1, y: 0 }, gap, row[0].row)];
  });
  const clear = (label) => cells.every((cell) => distance(cell, label) > 1.1 * UNIT);
  const labelsAt = (end) => [...columns, ...rows].map((ends) => ends[end]).filter(clear).map(upright ? levelled(cells, 1.2) : (label) => label);
  const labels = labelsAt(0);
  for (const label of bothEnds ? labelsAt(1) : []) if (labels.every((other) => distance(other, label) > 0.45 * UNIT)) labels.push(label);
  return labels;
}

// rings numbers the cells by their distance from the borders, from 0.
export function rings(cells, borders) {
  const outer = new Set(borders.flatMap((border) => border.cells));
  const ringOf = new Map(cells.filter((cell) => outer.has(cell.name)).map((cell) => [cell, 0]));
  for (const [cell, ring] of ringOf) {
    for (const next of cells) if (!ringOf.has(next) && touching(cell, next)) ringOf.set(next, ring + 1);
  }
  return ringOf;
}

// guideCells returns the cells to count from on a large board: the corners of the fourth ring, and the centre if it is a cell.
export function guideCells(ringOf, upright) {
  const cells = [...ringOf.keys()];
  const inner = cells.filter((cell) => ringOf.get(cell) >= 3);
  if (inner.length < 19) return [];
  const centre = middle(cells);
  const furthest = Math.max(...inner.map((cell) => distance(cell, centre)));
  // Along a jagged side, every other cell would pass for a corner.
  const isCorner = (cell) => (upright ? distance(cell, centre) > furthest - 1 : inner.filter((other) => touching(cell, other)).length <= 3);
  return inner.filter((cell) => isCorner(cell) || same(cell, centre));
}

export function hexagon(flatTop, scale) {
  const radius = (scale * UNIT) / Math.sqrt(3);
  return pointList([0, 1, 2, 3, 4, 5].map((i) => {
    const angle = ((i + (flatTop ? 0 : 0.5)) * Math.PI) / 3;
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  }));
}

// band returns one border as triangles between the centres of its points and
// of the cells beside them, the seams where it meets the next border, and
// places for marks. The cells, drawn on top, hide the inner half.
export function band({ cells, outsides, rim }, index) {
  const own = outsides[index];
  const foreign = outsides.filter((points) => points !== own).flat();
  const shared = (point) => foreign.some((p) => same(p, point));
  const [triangles, seams, marks] = [[], [], []];
  for (const point of own) {
    const edge = rim(point);
    const beside = cells.filter((cell) => touching(cell, point));
    for (const [a, b] of pairs(beside)) if (touching(a, b)) triangles.push([edge, a, b]);
    for (const cell of beside) {
      const flanks = (p) => touching(p, point) && touching(p, cell);
      for (const next of own.filter(flanks)) triangles.push([edge, rim(next), cell]);
      if (shared(point)) {
        seams.push([cell, edge]);
        continue;
      }
      for (const next of foreign.filter((p) => flanks(p) && !own.some((q) => same(p, q)))) {
        const half = along(edge, rim(next), 0.5);
        triangles.push([edge, half, cell]);
        seams.push([cell, half]);
      }
    }
    if (beside.length > 1) marks.push(along(point, middle(beside), 0.24 * UNIT / distance(point, middle(beside))));
  }
  return { triangles, seams, marks };
}

// neighbourTowards returns the cell that an arrow key leads to: the nearest in the next column or row.
export function neighbourTowards(cells, from, columns, rows) {
  const next = cells.filter((cell) => (columns ? cell.column === from.column + columns : cell.row === from.row + rows));
  const drift = (cell) => Math.abs(columns ? cell.row - from.row : cell.column - from.column);
  return next.filter((cell) => drift(cell) <= 1).sort((a, b) => drift(a) - drift(b))[0] ?? from;
}

export function centreCell(cells) {
  const centre = middle(cells);
  return cells.reduce((a, b) => (distance(b, centre) < distance(a, centre) ? b : a));
}

// footOn returns the place along a border's points that is nearest to a cell.
export function footOn(points, cell) {
  const least = Math.min(...points.map((point) => distance(point, cell)));
  return middle(points.filter((point) => distance(point, cell) < least + 1));
}
