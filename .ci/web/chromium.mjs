// Drives a headless Chromium over the DevTools protocol. The usual libraries for that keep every
// tab visible, and a hidden one is among the things to test.

import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { Browser, SMALL_SCREEN, Tab } from "./tab.mjs";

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

export class Chromium extends Browser {
  constructor(folder) {
    super();
    const profile = `--user-data-dir=${mkdtempSync(join(folder, "profile-"))}`;
    this.start(process.env.CHROMIUM ?? "chromium", [...FLAGS, profile], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    let rest = "";
    this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (rest + text).split("\0");
      rest = messages.pop();
      for (const message of messages.map((each) => JSON.parse(each))) {
        this.emit(message.id ?? `${message.sessionId} ${message.method}`, message);
      }
    });
  }

  send(text) {
    this.child.stdio[3].write(`${text}\0`);
  }

  // `prelude` is a function that runs in the page before the page's own scripts.
  async open(url, { screen = SMALL_SCREEN, prelude } = {}) {
    const { targetId } = await this.call("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.call("Target.attachToTarget", { targetId, flatten: true });
    const tab = new ChromiumTab(this, targetId, sessionId);
    await tab.call("Runtime.enable");
    await tab.call("Page.enable");
    await tab.call("Emulation.setDeviceMetricsOverride", screen);
    await tab.call("Emulation.setTouchEmulationEnabled", { enabled: screen.mobile });
    if (prelude) await tab.call("Page.addScriptToEvaluateOnNewDocument", { source: `(${prelude})()` });
    await tab.call("Page.navigate", { url });
    return tab;
  }
}

class ChromiumTab extends Tab {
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

  keys(code, types, text) {
    return Promise.all(types.map((type) => this.call("Input.dispatchKeyEvent", { type, code, text })));
  }

  setFingers(fingers, before) {
    const type = fingers.length > before.length ? "touchStart" : fingers.length ? "touchMove" : "touchEnd";
    return this.call("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
  }

  show() {
    return this.call("Page.bringToFront");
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
