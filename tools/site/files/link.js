// Links the Go program with the network's SIMD kernels. Each needs the other: the
// program calls the kernels, and they work in its memory.

// link returns the program's instance. Go's runtime supplies the other imports.
export async function link(program, kernels, imports) {
  let linked;
  const calls = WebAssembly.Module.exports(kernels).map(({ name }) => [name, (...args) => linked.exports[name](...args)]);
  const instance = await WebAssembly.instantiate(program, { ...imports, kernels: Object.fromEntries(calls) });
  linked = await WebAssembly.instantiate(kernels, { go: { memory: instance.exports.mem } });
  return instance;
}
