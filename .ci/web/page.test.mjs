// The web page against the native command. Run it through .ci/browser. Each test is of the first
// of two browsers, and some have the second play along.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { launch } from "./browsers.mjs";
import { Native, runToEnd } from "./native.mjs";

// The namespace's address. Unlike localhost, it gets none of the features that need HTTPS.
const HOST = "10.99.0.1";
// Drawing without a graphics card can stop a page for seconds, which is no crash.
const DROP_AFTER_MS = 6000;
const PHONE = { width: 360, height: 640, deviceScaleFactor: 0.5, mobile: true };
const PASSWORD = "tenletters";
const TO_REPLAYS = ["Tab", "Tab", "Tab", "Tab", "Enter"];

const folder = mkdtempSync(join(tmpdir(), "samestep-browser-"));
const [natives, tabs] = [[], []];
let server, url, page, first, second;

before(async () => {
  const place = ["--listen", `ws://${HOST}:0`, "--data-dir", folder];
  server = new Native("serve", ...place, "--web", process.env.PAGE);
  [first, second] = process.env.BROWSERS.split(" ").map((name) => launch(name, folder));
  ({ url, page } = await server.waitFor({ event: "listening" }));
});

afterEach(async () => {
  for (const native of natives.splice(0)) native.kill();
  for (const tab of tabs.splice(0)) await tab.close();
});

after(async () => {
  server.kill();
  await Promise.all([first.close(), second.close()]);
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

function startPeer(...args) {
  natives.push(new Native(...args, "--headless", "--data-dir", folder));
  return natives.at(-1);
}

async function host(game, room, ...args) {
  const where = ["--room", `${url}/${encodeURIComponent(room)}`, "--record", join(folder, `${room}.replay`)];
  const native = startPeer("host", game, ...where, "--drop-after", DROP_AFTER_MS, ...args);
  await native.waitFor({ event: "listening" });
  return native;
}

async function open(browser, path, options) {
  tabs.push(await browser.open(page + path, { prelude: noteConnections, ...options }));
  return tabs.at(-1);
}

function noteConnections() {
  window.connections = [];
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(...args) {
      super(...args);
      connections.push(this);
    }
  };
}

const countConnections = (tab, state) =>
  tab.evaluate(`connections.filter((each) => each.connectionState === "${state}").length`);

// By the browser's Back button.
async function goHome(tab) {
  await tab.until("the first menu", async () => {
    await tab.frames();
    if ((await tab.evaluate("history.state")) === "first menu") return true;
    await tab.evaluate("history.back()");
    await sleep(300);
  });
}

const storedReplays = (tab) =>
  tab.evaluate("Object.keys(localStorage).filter((key) => key.includes('replay/')).sort()");

async function assertOneChecksum(...peers) {
  const results = await Promise.all(peers.map((peer) => peer.waitFor({ event: "finished" })));
  for (const { checksum, desyncs } of results) {
    assert.deepEqual({ checksum, desyncs }, { checksum: results[0].checksum, desyncs: 0 });
  }
}

// What the native host has recorded of a tank's input, without repeats and idle ticks.
function recordedActions(room, seat) {
  const out = join(folder, `${room}.json`);
  runToEnd(["replay", "export", join(folder, `${room}.replay`), "--out", out, "--force"]);
  const actions = JSON.parse(readFileSync(out)).inputs.flatMap(({ seats }) =>
    Object.entries(seats[seat] ?? {}).flatMap(([key, value]) => (value ? `${key} ${value}` : [])),
  );
  return [...new Set(actions)];
}

// A native host and both browsers play a round of tanks, each browser with keys of its own.
async function playThreeWay(room, query) {
  const native = await host("tank", room, "--players", 3, "--ticks", 720);
  const pages = [await open(first, `${query}#${room}`), await open(second, `${query}#${room}`)];
  const seats = await Promise.all(pages.map((tab) => tab.getReady()));
  for (const keys of [["KeyW", "KeyS"], ["KeyA", "ArrowRight"], ["Space", "KeyK"]]) {
    await Promise.all(pages.map((tab, index) => tab.hold(keys[index], 700)));
  }
  await assertOneChecksum(native, ...pages);
  assert.deepEqual(recordedActions(room, seats[0]), ["drive 1", "turn -1", "fire true"]);
  assert.deepEqual(recordedActions(room, seats[1]), ["drive -1", "turn 1", "fire true"]);
  return [native, ...pages];
}

const seatsReached = (peer, way) => new Set(peer.all({ event: "route", way }).map((e) => e.seat));

test("the whole page takes under 3 MB to download", () => {
  const names = readdirSync(process.env.PAGE).filter((name) => name.endsWith(".gz"));
  const bytes = names.reduce((sum, name) => sum + statSync(join(process.env.PAGE, name)).size, 0);
  assert.ok(names.includes("game_bg.wasm.gz") && bytes < 3e6, `${bytes} bytes in ${names}`);
});

test("two browsers and a native peer reach one checksum over WebRTC", async () => {
  for (const peer of await playThreeWay("direct", "")) {
    assert.equal(seatsReached(peer, "direct").size, 2);
  }
});

test("two browsers and a native peer reach one checksum over the relay", async () => {
  const peers = await playThreeWay("relayed", "?relay-only");
  for (const peer of peers) {
    assert.deepEqual([seatsReached(peer, "relayed").size, seatsReached(peer, "direct").size], [2, 0]);
  }
  assert.equal(await peers[1].evaluate("connections.length"), 0);
});

test("a hidden tab plays on, and a reloaded one gets its seat back", async () => {
  const native = await host("shooter", "hidden", "--ticks", 1200);
  const tab = await open(first, "#hidden");
  const seat = await tab.getReady();
  tabs.push(await first.open("about:blank"));
  await tab.until("being hidden", () => tab.evaluate("document.hidden"));
  await sleep(DROP_AFTER_MS + 2000);
  assert.deepEqual(native.all({ event: "roster", change: "away" }), []);
  await tab.show();
  await tab.reload();
  assert.equal((await tab.waitFor({ event: "started" })).seat, seat);
  await assertOneChecksum(native, tab);
});

test("a page outlives redials, being frozen, and peers that crash or leave", async () => {
  const native = await host("tank", "rough", "--players", 4, "--ticks", 2400);
  const victim = startPeer("join", `${url}/rough`);
  const [tab, leaver] = [await open(first, "#rough"), await open(second, "#rough")];
  const [seat, leaverSeat] = await Promise.all([tab, leaver].map((tab) => tab.getReady()));
  const way = (seat) => tab.all({ event: "route", seat }).at(-1)?.way;
  const isDirectToAll = async () =>
    (await countConnections(tab, "connected")) === 3 &&
    [0, 1, 2, 3].every((other) => other === seat || way(other) === "direct");
  await tab.until("direct paths", isDirectToAll);
  await tab.evaluate("connections.forEach((each) => each.close())");
  await tab.until("new direct paths", isDirectToAll);

  await leaver.press("Escape", "Tab", "Enter");
  await tab.waitFor({ event: "roster", seat: leaverSeat, change: "left" });
  const made = await leaver.evaluate("connections.length");
  await leaver.until("hanging up", async () => (await countConnections(leaver, "closed")) === made);

  // As a phone does to a page in the background.
  first.signal("SIGSTOP");
  await native.waitFor({ event: "roster", seat, change: "away" }).finally(() => first.signal("SIGCONT"));
  await native.waitFor({ event: "roster", seat, change: "back" });

  victim.kill();
  await assertOneChecksum(native, tab);
});

test("a shot is heard", async () => {
  const prelude = () => {
    const copy = AudioBuffer.prototype.copyToChannel;
    AudioBuffer.prototype.copyToChannel = function (samples, channel) {
      window.wasHeard ||= samples.some((sample) => Math.abs(sample) > 0.01);
      copy.call(this, samples, channel);
    };
  };
  await host("tank", "sound");
  const tab = await open(first, "#sound", { prelude });
  await tab.getReady();
  await tab.hold("Space", 500);
  await tab.until("a sound", () => tab.evaluate("window.wasHeard"));
});

test("thumbs drive and fire on a phone", async () => {
  const native = await host("tank", "phone", "--ticks", 360);
  const tab = await open(first, "#phone", { screen: PHONE });
  const seat = await tab.getReady();
  await tab.touch([80, 500]);
  await tab.touch([80, 450]);
  await sleep(500);
  await tab.touch([80, 450], [280, 500]);
  await sleep(500);
  await tab.touch();
  await assertOneChecksum(native, tab);
  assert.deepEqual(recordedActions("phone", seat), ["drive 1", "fire true"]);
});

test("a login outlasts a reload, and the server verifies a browser's ranked round", async () => {
  const tab = await open(first, "");
  await tab.started();
  await tab.press("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
  await tab.type("ada");
  await tab.press("Tab");
  await tab.type(PASSWORD);
  const elsewhere = ["--data-dir", join(folder, "ada")];
  runToEnd(["account", "register", url, "ada", ...elsewhere], PASSWORD);
  await tab.press("Enter");
  await tab.until("a login", () => tab.evaluate("Object.keys(localStorage).join().includes('login')"));

  runToEnd(["account", "register", url, "bob", "--data-dir", folder], PASSWORD);
  await host("snake", "ranked", "--ranked", "--ticks", 180);
  await tab.evaluate("location.hash = 'ranked'");
  await tab.getReady();
  const verdict = await tab.waitFor({ event: "verdict" });
  assert.deepEqual(verdict.match?.players.map(({ name }) => name).sort(), ["ada", "bob"]);
});

test("every game plays offline, and its recording can be watched and taken over", async () => {
  const tab = await open(first, "");
  await tab.started();
  await tab.evaluate("localStorage.clear()");
  const games = runToEnd(["play", "--help"]).match(/^Keys of \w+/gm);
  for (const _ of games) {
    await tab.reload();
    await tab.started();
    await tab.press("ArrowRight", "Tab", "Enter", "Enter");
    await tab.waitFor({ event: "started" });
    await tab.hold("Space", 1000);
    await tab.press("Escape", "Tab", "Enter");
    await goHome(tab);
  }
  const headers = await tab.evaluate("Object.values(localStorage).map((text) => text.slice(0, 64))");
  for (const game of games.map((line) => line.split(" ")[2])) {
    assert.ok(headers.some((text) => text[0] !== "{" && text.includes(game)), game);
  }
  await tab.reload();
  await tab.started();
  await tab.press(...TO_REPLAYS, "Enter", "Enter", "Space", "Home", "Period");
  await tab.press("KeyT", "Digit1");
  assert.ok((await tab.waitFor({ event: "started" })).tick > 0);
});

test("a reloaded tab comes back the way it came in", async () => {
  await host("tank", "20:30", "--players", 1, "--ticks", 60_000, "--password", PASSWORD);
  const tab = await open(first, "#20%3A30");
  await tab.started();
  await sleep(1000);
  await tab.press("Enter", "ArrowUp");
  await tab.type(PASSWORD);
  await tab.press("Tab", "Tab", "Tab", "Enter");
  assert.equal((await tab.waitFor({ event: "started" })).seat, null);
  await tab.reload();
  assert.equal((await tab.waitFor({ event: "started" })).seat, null);
});

test("the opener of a room reloads in the lobby, alone and with a guest, and in a round of two", async () => {
  const tab = await open(first, "");
  await tab.started();
  await tab.evaluate("localStorage.clear()");
  await tab.reload();
  await tab.started();
  await tab.press("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab", "Enter");
  await tab.press("ArrowUp", "ArrowUp", "Enter");
  const { code } = await tab.waitFor({ event: "listening" });
  await tab.waitFor({ event: "lobby" });
  await tab.frames();
  await tab.reload();
  assert.equal((await tab.waitFor({ event: "listening" })).code, code);

  const guest = startPeer("join", `${page}?relay-only#${code}`);
  await sleep(2000);
  await tab.reload();
  assert.equal((await tab.waitFor({ event: "listening" })).code, code);
  const seat = await tab.getReady();
  await guest.waitFor({ event: "started" });
  await sleep(1000);
  await tab.reload();
  assert.equal((await tab.waitFor({ event: "started" })).seat, seat);
});

test("a duplicated tab is a new player, and the first keeps its seat", async () => {
  const native = await host("tank", "twins", "--players", 3, "--ticks", 60);
  const tab = await open(first, "#twins");
  await tab.waitFor({ event: "lobby" });
  await tab.press("Enter");
  const copy = await tab.evaluate("JSON.stringify(sessionStorage)");
  const twin = await open(first, "#twins", { prelude: `() => { if (location.hash) Object.assign(sessionStorage, ${copy}); }` });
  assert.notEqual(await twin.getReady(), (await tab.waitFor({ event: "started" })).seat);
  await assertOneChecksum(native, tab, twin);
});

test("the invitation is copied within the user's gesture, as Safari demands", async () => {
  const prelude = () => {
    for (const type of ["keydown", "keyup"]) addEventListener(type, (event) => (window.gesture = event), true);
    document.execCommand = () => {
      if (window.gesture.eventPhase !== Event.NONE) window.copied = document.activeElement.value;
    };
  };
  await host("snake", "invited");
  const tab = await open(first, "#invited", { prelude });
  await tab.waitFor({ event: "lobby" });
  await tab.press("ArrowUp", "Enter");
  assert.equal(await tab.evaluate("window.copied"), `${page}#invited`);
});

test("a replay is saved and opened as a file, outlasts refused writes, and is deleted", async () => {
  const prelude = () => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (...pair) {
      if (window.refusesWrites) throw new DOMException("refused", "QuotaExceededError");
      setItem.apply(this, pair);
    };
    HTMLAnchorElement.prototype.click = function () {
      window.saved = fetch(this.href).then((response) => response.blob());
    };
    HTMLInputElement.prototype.click = async function () {
      const choice = new DataTransfer();
      choice.items.add(new File([await saved], "saved.replay"));
      this.files = choice.files;
    };
  };
  const tab = await open(first, "", { prelude });
  await tab.started();
  await tab.evaluate("localStorage.clear()");
  const playBriefly = async (...keys) => {
    tab.events = [];
    await tab.press(...keys);
    await tab.waitFor({ event: "started" });
    await sleep(3500);
    await tab.press("Escape", "Tab", "Enter");
  };
  await playBriefly("Tab", "Enter", "Enter");
  const kept = await storedReplays(tab);
  await tab.evaluate("window.refusesWrites = true");
  await playBriefly("Enter");
  assert.deepEqual([kept.length, await storedReplays(tab)], [1, kept]);

  await tab.evaluate("window.refusesWrites = false");
  await goHome(tab);
  await tab.press(...TO_REPLAYS.slice(1), "Enter", "Tab", "Enter");
  await tab.press("Enter", "Tab", "Tab", "Enter", "Tab", "Enter");
  assert.deepEqual(await storedReplays(tab), []);
  await tab.press("Enter");
  await sleep(500);
  await playBriefly("Space", "Home", "Period", "KeyT", "Digit1");
  assert.match((await storedReplays(tab)).join(), /take-over$/);
});

test("the page shows its progress, and says why it can't run", async () => {
  const status = (tab, pattern) =>
    tab.until(pattern, async () =>
      pattern.test(await tab.evaluate("document.getElementById('status')?.textContent")),
    );
  const prelude = () => (HTMLCanvasElement.prototype.getContext = () => null);
  await status(await open(first, "", { prelude }), /needs WebGL/);

  // It sends the start of the wasm, and breaks off when it is told to.
  let download;
  const stingy = createServer(({ url }, response) => {
    const name = new URL(url, page).pathname.slice(1) || "index.html";
    if (name.endsWith(".js")) response.setHeader("content-type", "text/javascript");
    if (name.endsWith(".ico")) return response.end();
    const bytes = readFileSync(join(process.env.PAGE, name));
    if (name.endsWith(".wasm")) (download = response).write(bytes.subarray(0, bytes.length / 2));
    else response.end(bytes);
  }).unref();
  await new Promise((resolve) => stingy.listen(0, HOST, resolve));
  tabs.push(await first.open(`http://${HOST}:${stingy.address().port}/`));
  await status(tabs.at(-1), /Loading… (49|50)%/);
  download.destroy();
  await status(tabs.at(-1), /couldn't be downloaded/);
});
