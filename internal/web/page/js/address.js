// The game and its settings, to and from the part of the page's address after "#".

import * as tree from './tree.js';

const VERSION = '1';
const CHOICES = {
  mode: ['play', 'analyse', 'learn'],
  you: ['first', 'second', 'both'],
  swap: ['on', 'off'],
  record: ['on', 'off'],
  handicap: Array.from({ length: 10 }, (_, stones) => String(stones)),
};

export const HANDICAPS = CHOICES.handicap;

const onOff = (on) => (on ? 'on' : 'off');

// A game that reaches analysis with no word of having been played is somebody's record.
const looksLikeRecord = (mode, played, main) => mode !== 'play' && played === null && main.length > 1;

// Commas, colons and plus signs are legal here, and read better unescaped.
const escaped = (value) => encodeURIComponent(value).replace(/%2C|%3A|%2B/g, decodeURIComponent);

export function write(state) {
  const { text, nodes } = tree.write(state.root);
  const main = state.root.mainLine();
  const implied = state.mode === 'play' || (state.played === main.length - 1 && (state.record || !state.played));
  const played = implied ? null : state.played;
  const fields = {
    v: VERSION,
    game: state.game,
    size: state.size,
    swap: onOff(state.swap),
    level: state.level,
    you: state.you,
    handicap: state.handicap || null,
    mode: state.mode,
    record: state.record === looksLikeRecord(state.mode, played, main) ? null : onOff(state.record),
    red: state.root.values('PB')[0],
    blue: state.root.values('PW')[0],
    played,
    at: state.node === main.at(-1) ? null : nodes.indexOf(state.node),
    moves: text,
  };
  const given = Object.entries(fields).filter(([, value]) => value != null && value !== '');
  return `#${given.map(([name, value]) => `${name}=${escaped(value)}`).join('&')}`;
}

const fieldsOf = (hash) => new URLSearchParams(hash.slice(1).replaceAll('+', '%2B'));

// hashIn returns the part from "#" on, if a text is just an address of this page with a game in it.
export function hashIn(text) {
  const fields = text.trim().match(/^(?:[^\s#[(]*#)?((?:\w+=[^\s&]*&)*moves=\S*)$/)?.[1];
  return fields && `#${fields}`;
}

// hasPlayers reports whether an address names the players that a game's root does, if that names any.
export const hasPlayers = (hash, root) =>
  Object.entries({ red: 'PB', blue: 'PW' }).every(([field, name]) => root.values(name).every((player) => player === fieldsOf(hash).get(field)));

// read returns the state in an address. What that leaves out is as in the player's own settings. But moves
// must mean the same to everyone, so their board and swap rule are the server's defaults.
export function read(hash, { defaults: servers, levels, ladder }, own, usualMode = 'play') {
  const fields = fieldsOf(hash);
  const defaults = fields.get('moves') ? { ...servers, level: own.level } : own;
  if ((fields.get('v') ?? VERSION) !== VERSION) throw new SyntaxError('it was made by a newer hexane');

  const choice = (name, usual, allowed = CHOICES[name]) => {
    const value = fields.get(name)?.toLowerCase() ?? usual;
    if (!allowed.includes(value)) throw new SyntaxError(`${name} must be one of ${allowed.join(', ')}`);
    return value;
  };
  const index = (name, list) => {
    const value = fields.get(name);
    if (value === null) return null;
    if (!/^\d+$/.test(value) || value >= list.length) throw new SyntaxError(`${name} must be from 0 to ${list.length - 1}`);
    return Number(value);
  };

  const nodes = tree.read(fields.get('moves') ?? '');
  const main = nodes[0].mainLine();
  const game = fields.get('game')?.toLowerCase() ?? (fields.has('size') ? servers : defaults).game;
  const mode = choice('mode', usualMode);
  const played = index('played', main);
  const node = nodes[index('at', nodes)] ?? main.at(-1);
  if (mode === 'play') node.promote();
  nodes[0].setValue('PB', fields.get('red'));
  nodes[0].setValue('PW', fields.get('blue'));
  return {
    game,
    size: fields.get('size') ?? (game === defaults.game ? defaults.size : ''),
    swap: choice('swap', onOff(defaults.swap)) === 'on',
    level: choice('level', defaults.level, [...ladder, ...levels]),
    you: choice('you', 'first'),
    handicap: Number(choice('handicap', '0')),
    mode,
    // record means that the game was loaded, so that playing never adds to it.
    record: choice('record', onOff(looksLikeRecord(mode, played, main))) === 'on',
    // played is how much of the main line is the game. The rest has only been tried.
    played: mode === 'play' ? node.depth : (played ?? main.length - 1),
    root: nodes[0],
    node,
  };
}
