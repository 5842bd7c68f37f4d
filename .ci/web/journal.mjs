// What a peer has reported, whether it is a process or a page.

import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;

export class Journal {
  events = [];
  #lines = [];
  #failure;

  add(line) {
    this.#lines.push(line);
    if (line.startsWith('{"event"')) this.events.push(JSON.parse(line));
  }

  // Ends every wait from now on.
  fail(cause) {
    this.#failure ??= cause;
  }

  // The events that have all the keys and values of `pattern`.
  all(pattern) {
    const fits = (event) => Object.entries(pattern).every(([key, value]) => event[key] === value);
    return this.events.filter(fits);
  }

  waitFor(pattern) {
    return this.until(JSON.stringify(pattern), () => this.all(pattern)[0]);
  }

  // Returns the first truthy value of `look`.
  async until(what, look) {
    for (const deadline = Date.now() + PATIENCE_MS; !this.#failure && Date.now() < deadline; ) {
      const found = await look();
      if (found) return found;
      await sleep(50);
    }
    const cause = this.#failure ?? "time ran out";
    throw new Error(`${cause} while waiting for ${what}, after:\n${this.#lines.join("\n")}`);
  }
}
