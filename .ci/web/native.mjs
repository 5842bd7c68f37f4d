// The samestep command, as a server or a peer.

import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";

import { Journal } from "./journal.mjs";

const PROGRAM = process.env.SAMESTEP;

export class Native extends Journal {
  #child;

  constructor(...args) {
    super();
    this.#child = spawn(PROGRAM, ["--json", ...args.map(String)]);
    for (const input of [this.#child.stdout, this.#child.stderr]) {
      createInterface({ input }).on("line", (line) => this.add(line));
    }
    this.#child.on("close", (status) => status && this.fail(`samestep exited with ${status}`));
  }

  kill() {
    this.#child.kill("SIGKILL");
  }
}

export function runToEnd(args, input) {
  return execFileSync(PROGRAM, args, { input, encoding: "utf8" });
}
