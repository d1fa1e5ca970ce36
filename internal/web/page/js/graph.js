// Red's winning chance along the line shown. Short searches fill it in, and live analysis refines it.
// Once the game is reviewed, its own moves show the review's values and mistakes.

import * as api from './api.js';
import { $, set, svg } from './dom.js';
import { pointList } from './geometry.js';
import { shownLine } from './moves.js';
import { info, known, positionAt, request, state, subscribe, update, view } from './store.js';
import { noteResult } from './values.js';
import { SIGNS, isReviewing, verdicts } from './verdicts.js';
import { COLOURS, percent } from './words.js';

const [WIDTH, HEIGHT, MARGIN] = [320, 72, 6];
const SECONDS_A_POINT = 0.15;

// isPrelude reports whether a node is the board before the game's set-up, whose value would only mislead.
const isPrelude = (node, line) => !node.number && line[node.depth + 1]?.isMove === false;

const spacing = (line) => (WIDTH - 2 * MARGIN) / Math.max(line.length - 1, 10);

export function drawGraph() {
  const line = shownLine();
  const x = (depth) => MARGIN + depth * spacing(line);
  const y = (share) => MARGIN + (1 - share) * (HEIGHT - 2 * MARGIN);
  const judged = verdicts();
  const points = line.flatMap((node) => {
    const { value, position } = known(node);
    const move = judged.get(node);
    if (move) return [{ x: x(node.depth), y: y(move.black_winrate), node, black: move.black_winrate, proven: move.proven, verdict: move.verdict }];
    // During a contract nobody is Red yet.
    return value && !position?.contract && !isPrelude(node, line) ? [{ x: x(node.depth), y: y(value.black), node, ...value }] : [];
  });
  // The curve breaks where positions have yet to be searched.
  const runs = [...Map.groupBy(points, (point, i) => point.node.depth - i).values()];
  const outline = runs.map((run) => `M${run[0].x},${y(0.5)} ${pointList(run)}V${y(0.5)}Z`).join('');
  const area = (colour, top) => svg('svg', { y: top, height: HEIGHT / 2, viewBox: `0 ${top} ${WIDTH} ${HEIGHT / 2}` },
    svg('path', { class: 'area', 'data-colour': colour, d: outline }));
  const here = points.find((point) => point.node === state.node);
  const cursor = x(state.node.depth);
  $('graph').replaceChildren(
    svg('text', { x: MARGIN, y: 19 }, COLOURS.black),
    svg('text', { x: MARGIN, y: HEIGHT - 12 }, COLOURS.white),
    area('black', 0),
    area('white', HEIGHT / 2),
    svg('path', { class: 'even', d: `M0 ${y(0.5)}H${WIDTH}` }),
    svg('path', { class: 'cursor', d: `M${cursor} 0V${HEIGHT}` }),
    ...runs.map((run) => svg('polyline', { class: 'curve', points: pointList(run) })),
    ...points.filter((point) => point.proven).map((point) =>
      svg('rect', { class: 'proof', 'data-colour': point.proven, x: point.x - 2.5, y: point.y - 2.5, width: 5, height: 5 })),
    ...points.filter((point) => point.verdict in SIGNS).map((point) =>
      svg('circle', { class: 'fault', 'data-verdict': point.verdict, cx: point.x, cy: point.y, r: 3.5 })),
    ...(here ? [svg('circle', { class: 'here', cx: here.x, cy: here.y, r: here.verdict in SIGNS ? 5.5 : 3.5 })] : []),
  );
  set($('graph'), {
    'aria-label': `${COLOURS.black}’s winning chance, move by move`,
    'data-points': points.length,
    'aria-valuemax': line.length - 1,
    'aria-valuenow': state.node.depth,
    'aria-valuetext': `Move ${state.node.depth}`,
    'aria-description': here && `${COLOURS.black} ${percent(here.black)}`,
  });
}

// fill works back from the end, where searches are quickest and the game was decided.
async function fill(signal) {
  const [line, judged] = [shownLine(), verdicts()];
  for (const node of line.toReversed()) {
    const facts = known(node);
    if (facts.value || node === state.node || judged.has(node) || isPrelude(node, line)) continue;
    const { contract, winner } = await positionAt(node, signal);
    if (contract) continue;
    const note = (result) => noteResult(facts, result);
    const seconds = Math.min(SECONDS_A_POINT, info.max_seconds);
    if (winner) note({ proven: winner });
    else await api.analyze({ ...request(node), seconds }, { signal, quiet: true }, note);
    drawGraph();
  }
}

subscribe(() => {
  if (state.mode !== 'analyse') return;
  if (!view.tool && !isReviewing()) fill(view.signal).catch(api.report);
});

function seek(event) {
  if (!(event.buttons & 1)) return;
  const line = shownLine();
  const { left, width } = $('graph').getBoundingClientRect();
  const depth = Math.round((((event.clientX - left) / width) * WIDTH - MARGIN) / spacing(line));
  const node = line[Math.max(0, Math.min(depth, line.length - 1))];
  if (node !== state.node) update({ node }, 'replace');
}

$('graph').addEventListener('pointerdown', seek);
$('graph').addEventListener('pointermove', seek);
