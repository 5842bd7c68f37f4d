// What all browsers and their tabs have in common.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { Journal } from "./journal.mjs";

// Coarse, because the processor draws it.
export const SMALL_SCREEN = { width: 480, height: 320, deviceScaleFactor: 0.5, mobile: false };

// Answers to calls and events are emitted under their ids and names.
export class Browser extends EventEmitter {
  #calls = 0;

  // In a process group of its own, so that all of it can be frozen.
  start(program, args, options) {
    this.child = spawn(program, args, { ...options, detached: true });
    this.end = () => this.signal("SIGKILL");
    process.on("exit", this.end);
  }

  signal(name) {
    process.kill(-this.child.pid, name);
  }

  async call(method, params = {}, sessionId = undefined) {
    const id = ++this.#calls;
    this.send(JSON.stringify({ id, method, params, sessionId }));
    const [{ result, error, message }] = await once(this, id, { signal: AbortSignal.timeout(90_000) });
    if (error) throw new Error(`${method}: ${error.message ?? message}`);
    return result;
  }

  async close() {
    const exit = once(this.child, "exit");
    process.off("exit", this.end);
    this.end();
    await exit;
  }
}

// Its journal holds the events that the game prints to the console.
export class Tab extends Journal {
  async started() {
    await this.until("its start", () => this.evaluate("window.cover?.hidden"));
    await this.frames();
  }

  // Lets the game take in what was pressed.
  frames() {
    return this.evaluate(`(async () => {
      for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
    })()`);
  }

  // `code` names the key as a KeyboardEvent does.
  async hold(code, milliseconds, text) {
    await this.keys(code, ["keyDown"], text);
    await Promise.all([this.frames(), sleep(milliseconds)]);
    await this.keys(code, ["keyUp"]);
  }

  async press(...codes) {
    for (const code of codes) {
      await this.keys(code, ["keyDown", "keyUp"]);
      await this.frames();
    }
  }

  async type(word) {
    for (const letter of word) await this.hold(`Key${letter.toUpperCase()}`, 0, letter);
  }

  // Puts down or moves each finger, given as [x, y]. With none, all are lifted.
  async touch(...fingers) {
    await this.setFingers(fingers, this.fingers ?? []);
    this.fingers = fingers;
    await this.frames();
  }

  async tap(x, y) {
    await this.touch([x, y]);
    await this.touch();
  }

  // Returns the tab's seat once the round has started.
  async getReady() {
    await this.waitFor({ event: "lobby" });
    await this.frames();
    await this.press("Enter");
    return (await this.waitFor({ event: "started" })).seat;
  }
}
