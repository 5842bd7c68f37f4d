// Times the `main` of a scalar and of a SIMD module, and prints the medians as a line of JSON.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const ROUNDS = 21;

const builds = process.argv.slice(2).map((path) => ({
  main: new WebAssembly.Instance(new WebAssembly.Module(readFileSync(path))).exports.main,
  times: [],
}));
for (let round = 0; round < ROUNDS; round++) {
  const results = builds.map(({ main, times }) => {
    const start = performance.now();
    const result = main(0, 0);
    times.push(performance.now() - start);
    return result;
  });
  assert.equal(results[0], results[1], "the builds reach other checksums");
}
const [scalar, simd] = builds.map(({ times }) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
console.log(JSON.stringify({ scalar_ms: scalar, simd_ms: simd, ratio: scalar / simd }));
