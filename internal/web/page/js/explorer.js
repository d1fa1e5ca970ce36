// The explorer: what was played from the position shown in a file of games, and puzzles from one player's.

import * as api from './api.js';
import * as collection from './collection.js';
import { $, button, html, notify, onClick, set } from './dom.js';
import { fromRecord } from './lines.js';
import * as own from './own.js';
import { local } from './storage.js';
import { info, newGame, redraw, replaceGame, request, state, subscribe, update, view } from './store.js';
import { layer, play, revealBoard } from './table.js';
import { isReviewing } from './verdicts.js';
import { percent, plural, reword, stepName } from './words.js';

const RINGED = 8;
const EXAMPLES = 9;
// VALUE_SECONDS are shared among the moves.
const VALUE_SECONDS = 1.5;

let file;
// finding calls off the search for puzzles, if there is one.
let finding = null;

const chosenPlayer = () => file?.about.players[$('explorer-player').selectedIndex - 1];

function show(next) {
  finding?.abort();
  file = next;
  set($('explorer'), { 'data-loaded': Boolean(file) });
  if (!file) return;
  const { games, left_out: faulty, faults, warnings, size_assumed: assumed, players } = file.about;
  $('explorer-file').textContent = [
    `${file.name}: ${plural(games, 'game')}.`,
    faulty ? `Left out ${plural(faulty, 'faulty game')} (${reword(faults[0])}).` : '',
    warnings.length ? `In ${warnings[0]}.` : '',
    assumed ? `The size of ${plural(assumed, 'move list')} is assumed.` : '',
  ].join(' ');
  const chosen = local.get('explorer-player');
  set($('explorer-player'), { disabled: !players.length }).replaceChildren(html('option', {}, 'All players'),
    ...players.map((player) => html('option', { selected: player.name === chosen }, `${player.name.slice(0, 60)} (${player.games})`)));
}

// explore takes a file in place of the last, and goes to its commonest board unless it has games on this one.
export async function explore(source, name) {
  set($('explorer-load'), { disabled: true }).textContent = 'Reading…';
  try {
    if (source.size > info.max_collection_bytes) throw new api.Refusal(`it is over the limit of ${info.max_collection_bytes >> 20} MiB`);
    const bytes = await source.arrayBuffer().catch(() => Promise.reject(new api.Refusal('it is not a file that can be read')));
    show({ name, bytes, about: await collection.describe(bytes) });
    const { boards } = file.about;
    if (boards.some(({ game, size }) => game === state.game && size === state.size)) update({ mode: 'analyse' });
    else newGame('New board for these games', { ...boards[0], mode: 'analyse', handicap: 0 });
    revealBoard();
    if (!(await collection.store(file))) notify('The browser’s storage is full or off, so these games last only as long as this tab.');
  } catch (error) {
    if (!(error instanceof api.Refusal)) throw error;
    notify(`Cannot load ${name}: ${reword(error.message)}.`);
  } finally {
    set($('explorer-load'), { disabled: false }).textContent = 'Load games';
  }
}

function score({ wins, losses, unsure }) {
  const known = wins + losses > 0;
  return html('span', { 'data-unsure': unsure, title: `${wins} won, ${losses} lost${unsure ? ': too few to be sure' : ''}` },
    known ? percent(wins / (wins + losses)) + (unsure ? '?' : '') : '–');
}

function engineValue({ winrate, proven }) {
  if (proven) return proven === view.position.to_play ? 'win' : 'loss';
  return winrate === null ? '' : percent(winrate);
}

function moveRow(played) {
  const { move, games, player } = played;
  const step = move.startsWith('swap') ? view.position.swap : move;
  const byPlayer = player?.games ? [`${player.games} · `, score(player)] : [];
  return html('li', {}, button({ 'data-move': move, disabled: move === 'elsewhere' }, () => view.ready && play(step),
    html('strong', {}, stepName(move)), html('span', {}, games), score(played),
    html('span', { class: 'value' }, engineValue(played)), html('span', { class: 'own' }, ...byPlayer)));
}

async function openGame({ number, at }) {
  const record = await collection.ask(file, 'collection/game', { number }, { signal: view.signal });
  const loaded = fromRecord(record);
  const line = loaded.root.mainLine();
  const { game, size } = record;
  replaceGame('Game replaced', {
    ...loaded, game, size, node: line.findLast((node) => node.number <= at), swap: line.some((node) => node.step.includes('swap')),
    mode: 'analyse', record: true, borrowed: true, handicap: 0,
  });
  revealBoard();
}

function exampleRow({ move, example }) {
  const { number, black, white, name, event, date, winner, mover } = example;
  const result = winner ? `${stepName(move)} ${winner === mover ? 'won' : 'lost'}` : stepName(move);
  return html('li', {}, button({}, () => openGame(example).catch(api.report),
    html('strong', {}, [black, white].filter(Boolean).join(' – ') || `Game ${number}`),
    html('small', {}, [result, name, event, date].filter(Boolean).join(' · '))));
}

function present({ searched, games, ended, moves, corner }) {
  const reached = `${games} of ${plural(searched, 'game')} reached this ${corner ? 'shape' : 'position'}${ended ? `; ${ended} ended here` : ''}.`;
  $('explorer-summary').textContent = searched ? reached : 'No game is on this board.';
  $('explorer-moves').replaceChildren(...moves.map(moveRow));
  // Each move's latest game comes before any move's second.
  const examples = [0, 1, 2].flatMap((rank) => moves.flatMap(({ move, examples: { [rank]: example } }) => (example ? [{ move, example }] : [])));
  $('explorer-games').replaceChildren(...examples.slice(0, EXAMPLES).map(exampleRow));
  const marks = new Map((corner?.cells ?? []).map((name) => [name, { zone: 'corner' }]));
  for (const name of moves.slice(0, RINGED).flatMap(({ move, alike }) => [move, ...alike])) marks.set(name, { ...marks.get(name), ring: 'played' });
  layer('explorer', marks);
}

async function follow() {
  const { signal } = view;
  $('explorer-part').disabled = state.game !== 'hex';
  const asked = { ...request(), player: chosenPlayer()?.name, corner: state.game === 'hex' ? $('explorer-part').value : '' };
  set($('explorer'), { 'aria-busy': true, 'data-player': Boolean(asked.player) });
  const answer = await collection.ask(file, 'explore', asked, { signal });
  signal.throwIfAborted();
  present(answer);
  set($('explorer'), { 'aria-busy': false });
  if (!answer.moves.length || isReviewing() || finding) return;
  const seconds = Math.min(VALUE_SECONDS, info.max_seconds);
  const { moves } = await collection.ask(file, 'explore', { ...asked, seconds }, { signal, quiet: true });
  signal.throwIfAborted();
  // The rows stay, so that neither the focus nor a click is lost.
  $('explorer-moves').querySelectorAll('.value').forEach((value, i) => (value.textContent = engineValue(moves[i])));
}

function showPuzzles() {
  const player = chosenPlayer();
  $('explorer-puzzles').hidden = !player;
  if (!player) return;
  const { searched, puzzles } = own.of(player.name, file.about.collection);
  set($('find-puzzles'), { hidden: searched === player.games }).textContent = finding ? 'Stop' : 'Find wins thrown away';
  $('puzzles-found').textContent = searched ? `${searched} of ${plural(player.games, 'game')} searched${puzzles.length ? '' : ', no puzzle'}` : '';
  set($('own-puzzles'), { hidden: !puzzles.length, href: `puzzles.html#${puzzles[0]?.id}` }).textContent = `Play ${plural(puzzles.length, 'puzzle')}`;
}

// findPuzzles goes on from where it stopped, the latest game first.
async function findPuzzles() {
  const [{ name: player, games }, { signal }] = [chosenPlayer(), (finding = new AbortController())];
  const progress = () => own.of(player, file.about.collection);
  try {
    while (progress().searched < games) {
      showPuzzles();
      const before = progress();
      const { puzzles } = await collection.ask(file, 'collection/puzzles', { player, number: games - before.searched }, { signal });
      signal.throwIfAborted();
      if (!own.add(before, puzzles)) throw new api.Refusal('The browser’s storage is full or off, so puzzles cannot be kept.');
    }
  } finally {
    finding = null;
    showPuzzles();
  }
}

const restored = collection.stored().then((kept) => kept && !file && show(kept));

subscribe(async () => {
  const { signal } = view;
  await restored;
  if (!file || signal.aborted || state.mode !== 'analyse' || view.tool) return;
  showPuzzles();
  follow().catch(api.report);
});

onClick('explorer-load', () => $('explorer-input').click());
$('explorer-input').addEventListener('change', ({ target }) => {
  const [chosen] = target.files;
  target.value = ''; // or choosing the same file again would be no change
  if (chosen) explore(chosen, chosen.name);
});
onClick('explorer-remove', async () => {
  show(undefined);
  own.forget();
  local.remove('explorer-player');
  await collection.forget();
  redraw();
});
$('explorer-player').addEventListener('change', () => {
  finding?.abort();
  local.set('explorer-player', chosenPlayer()?.name ?? null);
  redraw();
});
$('explorer-part').addEventListener('change', () => redraw());
onClick('find-puzzles', () => (finding ? finding.abort() : findPuzzles().catch(api.report)));
