// Runs the probe's wasm32 build, and exits with its status.
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));

// GGRS brings in wasm-bindgen's imports. Replays and maths must get by without any of them.
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  (imports[from] ??= {})[name] = () => {
    throw new Error(`the probe called ${from}.${name}, which only a web page provides`);
  };
}
imports.probe = {
  print_line(start, length) {
    console.log(Buffer.from(exports.memory.buffer, start, length).toString());
  },
};

const { exports } = new WebAssembly.Instance(module, imports);
process.exitCode = exports.main(0, 0);
