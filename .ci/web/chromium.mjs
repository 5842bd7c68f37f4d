// Drives a headless Chromium over the DevTools protocol. The usual libraries for that keep every
// tab visible, and a hidden one is among the things to test.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Journal } from "./journal.mjs";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--remote-debugging-pipe",
  // WebGL without a graphics card.
  "--enable-unsafe-swiftshader",
  "--webgl-antialiasing-mode=none",
  // The namespace has no other interface.
  "--allow-loopback-in-peer-connection",
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

// Coarse, because the processor draws it.
const SMALL_SCREEN = { width: 480, height: 320, deviceScaleFactor: 0.5, mobile: false };

export class Browser extends EventEmitter {
  #child;
  #calls = 0;

  constructor(folder) {
    super();
    const profile = `--user-data-dir=${mkdtempSync(join(folder, "profile-"))}`;
    this.#child = spawn(process.env.CHROMIUM ?? "chromium", [...FLAGS, profile], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    let rest = "";
    this.#child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (rest + text).split("\0");
      rest = messages.pop();
      for (const message of messages.map((each) => JSON.parse(each))) {
        this.emit(message.id ?? `${message.sessionId} ${message.method}`, message);
      }
    });
  }

  async call(method, params = {}, sessionId = undefined) {
    const id = ++this.#calls;
    this.#child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(this, id, { signal: AbortSignal.timeout(90_000) });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  // `prelude` is a function that runs in the page before the page's own scripts.
  async open(url, { screen = SMALL_SCREEN, prelude } = {}) {
    const { targetId } = await this.call("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.call("Target.attachToTarget", { targetId, flatten: true });
    const tab = new Tab(this, targetId, sessionId);
    await tab.call("Runtime.enable");
    await tab.call("Page.enable");
    await tab.call("Emulation.setDeviceMetricsOverride", screen);
    await tab.call("Emulation.setTouchEmulationEnabled", { enabled: screen.mobile });
    if (prelude) await tab.call("Page.addScriptToEvaluateOnNewDocument", { source: `(${prelude})()` });
    await tab.call("Page.navigate", { url });
    return tab;
  }

  async close() {
    const exit = once(this.#child, "exit");
    this.#child.kill();
    await exit;
  }
}

// Its journal holds the events that the game prints to the console.
class Tab extends Journal {
  constructor(browser, targetId, sessionId) {
    super();
    Object.assign(this, { browser, targetId, sessionId });
    this.on("Runtime.consoleAPICalled", ({ args }) => this.add(String(args[0]?.value)));
    this.on("Runtime.exceptionThrown", ({ exceptionDetails: { exception, text } }) => {
      this.fail(`the page threw ${exception?.description ?? text}`);
    });
  }

  on(method, listener) {
    this.browser.on(`${this.sessionId} ${method}`, ({ params }) => listener(params));
  }

  call(method, params) {
    return this.browser.call(method, params, this.sessionId);
  }

  async evaluate(expression) {
    const options = { expression, returnByValue: true, awaitPromise: true };
    return (await this.call("Runtime.evaluate", options)).result.value;
  }

  async started() {
    await this.until("its start", () => this.evaluate("cover.hidden"));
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
    await this.call("Input.dispatchKeyEvent", { type: "keyDown", code, text });
    await Promise.all([this.frames(), sleep(milliseconds)]);
    await this.call("Input.dispatchKeyEvent", { type: "keyUp", code });
  }

  async press(...codes) {
    for (const code of codes) {
      const send = (type) => this.call("Input.dispatchKeyEvent", { type, code });
      await Promise.all([send("keyDown"), send("keyUp")]);
      await this.frames();
    }
  }

  async type(word) {
    for (const letter of word) await this.hold(`Key${letter.toUpperCase()}`, 0, letter);
  }

  // Each finger is [x, y]. With none, all are lifted.
  async touch(type, ...fingers) {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await this.call("Input.dispatchTouchEvent", { type, touchPoints });
    await this.frames();
  }

  async tap(x, y) {
    await this.touch("touchStart", [x, y]);
    await this.touch("touchEnd");
  }

  async reload() {
    const loaded = once(this.browser, `${this.sessionId} Page.loadEventFired`);
    await this.call("Page.reload");
    await loaded;
    this.events = [];
  }

  async screenshot(path) {
    writeFileSync(path, (await this.call("Page.captureScreenshot")).data, "base64");
  }

  close() {
    return this.browser.call("Target.closeTarget", { targetId: this.targetId });
  }
}
