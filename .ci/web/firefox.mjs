// Drives Firefox over WebDriver BiDi. It has WebGL only on a display, so it needs DISPLAY.

import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { Browser, SMALL_SCREEN, Tab } from "./tab.mjs";

const PREFERENCES = {
  "webgl.force-enabled": true,
  "webgl.msaa-samples": 0,
  "dom.w3c_touch_events.enabled": 1,
  "layout.frame_rate": 30,
  "network.proxy.type": 0,
  // The namespace may have no other interface.
  "network.manage-offline-status": false,
  "media.peerconnection.ice.loopback": true,
};

// Firefox makes no sound without a device.
const SOUND_SERVER = `pulseaudio -n --exit-idle-time=-1 --disable-shm -L 'module-null-sink norewinds=1' \
  -L "module-native-protocol-unix socket=$PULSE_SERVER auth-anonymous=1" 2>/dev/null`;

// WebDriver's numbers for the keys that are no letters or digits.
const KEYS = {
  Tab: "\uE004", Enter: "\uE006", Escape: "\uE00C", Space: " ", Home: "\uE011", Period: ".",
  ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015",
};

export class Firefox extends Browser {
  #socket;
  #ready;

  constructor(folder) {
    super();
    const profile = mkdtempSync(resolve(folder, "profile-"));
    const lines = Object.entries(PREFERENCES).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`);
    writeFileSync(join(profile, "user.js"), lines.join(""));
    const firefox = [process.env.FIREFOX ?? "firefox-esr", "--profile", profile, "--no-remote", "--remote-debugging-port=0"];
    this.start("sh", ["-c", `${SOUND_SERVER} & exec "$@"`, "sh", ...firefox], {
      stdio: ["ignore", "ignore", "pipe"],
      env: { ...process.env, HOME: profile, XDG_RUNTIME_DIR: profile, PULSE_SERVER: join(profile, "sound") },
    });
    this.#ready = this.#connect();
  }

  async #connect() {
    const url = await new Promise((found, reject) => {
      const lines = createInterface({ input: this.child.stderr });
      lines.on("line", (line) => /BiDi listening/.test(line) && found(line.split(" ").at(-1)));
      lines.on("close", () => reject(new Error("Firefox has ended")));
    });
    this.#socket = new WebSocket(`${url}/session`);
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.emit(message.id ?? `${message.params.source?.context} ${message.method}`, message);
    };
    await once(this.#socket, "open");
    await this.call("session.new", { capabilities: {} });
    await this.call("session.subscribe", { events: ["log.entryAdded"] });
  }

  send(text) {
    this.#socket.send(text);
  }

  async open(url, { screen = SMALL_SCREEN, prelude } = {}) {
    await this.#ready;
    const { context } = await this.call("browsingContext.create", { type: "tab" });
    const tab = new FirefoxTab(this, context);
    const { width, height, deviceScaleFactor: devicePixelRatio } = screen;
    await tab.call("browsingContext.setViewport", { viewport: { width, height }, devicePixelRatio });
    if (prelude) {
      await this.call("script.addPreloadScript", { functionDeclaration: `${prelude}`, contexts: [context] });
    }
    await tab.call("browsingContext.navigate", { url, wait: "interactive" });
    return tab;
  }
}

class FirefoxTab extends Tab {
  constructor(browser, context) {
    super();
    Object.assign(this, { browser, context });
    browser.on(`${context} log.entryAdded`, ({ params: { type, level, text } }) => {
      // It logs a path that has failed as it does an exception.
      if (type === "javascript" && level === "error" && !text.startsWith("WebRTC: ICE failed")) this.fail(`the page threw ${text}`);
      else this.add(text);
    });
  }

  call(method, params) {
    return this.browser.call(method, { context: this.context, ...params });
  }

  async evaluate(expression) {
    const { result } = await this.browser.call("script.evaluate", {
      expression: `Promise.resolve((0, eval)(${JSON.stringify(expression)})).then(JSON.stringify)`,
      target: { context: this.context },
      awaitPromise: true,
    });
    return result?.value === undefined ? undefined : JSON.parse(result.value);
  }

  keys(code, types) {
    const value = KEYS[code] ?? code.at(-1).toLowerCase();
    const actions = types.map((type) => ({ type, value }));
    return this.call("input.performActions", { actions: [{ type: "key", id: "keys", actions }] });
  }

  async setFingers(fingers, before) {
    for (let index = 0; index < Math.max(fingers.length, before.length); index++) {
      const [x, y] = fingers[index] ?? [];
      const actions = fingers[index] ? [{ type: "pointerMove", x, y }] : [{ type: "pointerUp", button: 0 }];
      if (!before[index]) actions.push({ type: "pointerDown", button: 0 });
      const finger = { type: "pointer", id: `finger ${index}`, parameters: { pointerType: "touch" }, actions };
      await this.call("input.performActions", { actions: [finger] });
    }
  }

  show() {
    return this.call("browsingContext.activate");
  }

  async reload() {
    await this.call("browsingContext.reload", { wait: "interactive" });
    this.events = [];
  }

  async screenshot(path) {
    writeFileSync(path, (await this.call("browsingContext.captureScreenshot")).data, "base64");
  }

  close() {
    return this.call("browsingContext.close");
  }
}
