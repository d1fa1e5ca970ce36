// The page's whole state, to and from the part of its address after "#".

import * as tree from './tree.js';

const VERSION = '1';
const CHOICES = {
  mode: ['play', 'analyse', 'learn'],
  you: ['first', 'second', 'both'],
  swap: ['on', 'off'],
};

// Commas, colons and plus signs are legal here, and read better unescaped.
const escape = (value) => encodeURIComponent(value).replace(/%2C|%3A|%2B/g, decodeURIComponent);

export function write(state) {
  const { text, nodes } = tree.write(state.root);
  const fields = {
    v: VERSION,
    game: state.game,
    size: state.size,
    swap: state.swap ? 'on' : 'off',
    level: state.level,
    you: state.you,
    mode: state.mode,
    red: state.players.black,
    blue: state.players.white,
    played: state.played,
    at: state.node === state.root.mainLine().at(-1) ? null : nodes.indexOf(state.node),
    moves: text,
  };
  const given = Object.entries(fields).filter(([, value]) => value != null && value !== '');
  return `#${given.map(([name, value]) => `${name}=${escape(value)}`).join('&')}`;
}

// read returns the state in an address, with the server's defaults for what it leaves out.
export function read(hash, { defaults, levels }) {
  const fields = new URLSearchParams(hash.slice(1).replaceAll('+', '%2B'));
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
  const game = fields.get('game')?.toLowerCase() ?? defaults.game;
  return {
    game,
    size: fields.get('size') ?? (game === defaults.game ? defaults.size : ''),
    swap: choice('swap', defaults.swap ? 'on' : 'off') === 'on',
    level: choice('level', defaults.level, levels),
    you: choice('you', 'first'),
    mode: choice('mode', 'play'),
    players: { black: fields.get('red') ?? '', white: fields.get('blue') ?? '' },
    // played is how much of the main line was the game, when analysis began.
    played: index('played', main),
    root: nodes[0],
    node: nodes[index('at', nodes)] ?? main.at(-1),
  };
}
