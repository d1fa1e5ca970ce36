// Runs a Go test binary for js/wasm in Node, with the network's kernels linked in:
// node wasm-exec.mjs KERNELS.wasm TEST.wasm [ARGUMENT...]

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

// By its address, older versions of Node would not take this file for a module.
const source = fs.readFileSync(new URL('../tools/site/files/link.js', import.meta.url), 'base64');
const { link } = await import(`data:text/javascript;base64,${source}`);

Object.assign(globalThis, { fs, path });
await import(path.join(execFileSync('go', ['env', 'GOROOT'], { encoding: 'utf8' }).trim(), 'lib/wasm/wasm_exec.js'));

const [kernels, program] = process.argv.slice(2, 4).map((name) => new WebAssembly.Module(fs.readFileSync(name)));
const go = Object.assign(new globalThis.Go(), { argv: process.argv.slice(3), env: { TMPDIR: tmpdir() }, exit: process.exit });
// If the program deadlocks, Node leaves with a status that is not zero.
await go.run(await link(program, kernels, go.importObject));
