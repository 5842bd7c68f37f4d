// Downloads the game and runs it. miniquad's gl.js has run before, and has declared the globals
// canvas, importObject, plugins, wasm_exports and wasm_memory.
"use strict";

const HIDDEN_FRAME_MS = 16;
// How long a busy tab may take to answer another.
const TAB_ANSWER_MS = 1500;

async function loadGame() {
  const lack = findLack();
  if (lack) return showFailure(lack);
  let bindings, wasm;
  try {
    const { build, wasmBytes } = canvas.dataset;
    [bindings, wasm, window.isDuplicateTab] = await Promise.all([
      import(`./game.js?${build}`),
      download(`game_bg.wasm?${build}`, Number(wasmBytes)),
      findOriginalTab().catch(() => false),
    ]);
  } catch (error) {
    return showFailure("The game couldn't be downloaded. Check the connection, and reload.", error);
  }
  document.getElementById("status").textContent = "Starting…";
  try {
    await start(bindings, wasm);
  } catch (error) {
    return showFailure("This browser can't run the game. A newer one may.", error);
  }
  document.getElementById("cover").hidden = !window.hasFailed;
  canvas.focus();
}

function findLack() {
  if (location.protocol === "file:") {
    return "This page must come from a web server, such as samestep serve --web.";
  }
  if (typeof WebAssembly !== "object") {
    return "This game needs WebAssembly, which this browser lacks or has switched off.";
  }
  const trial = document.createElement("canvas").getContext("webgl");
  if (!trial) return "This game needs WebGL, which this browser lacks or has switched off.";
  trial.getExtension("WEBGL_lose_context")?.loseContext();
  return null;
}

// Duplicating a tab copies its session storage, where a game keeps what makes it one player. A tab
// that closes or reloads says so there, and only one that crashed is waited for in vain.
async function findOriginalTab() {
  const [key, tabs] = ["samestep-tab", new BroadcastChannel("samestep-tabs")];
  const [own, inherited] = [String(Math.random()), sessionStorage.getItem(key)];
  addEventListener("pagehide", () => sessionStorage.removeItem(key));
  addEventListener("pageshow", () => sessionStorage.setItem(key, own));
  sessionStorage.setItem(key, own);
  return new Promise((resolve) => {
    tabs.onmessage = ({ data: { seeks, answers } }) => {
      if (seeks === own) tabs.postMessage({ answers: own });
      if (answers === inherited) resolve(true);
    };
    if (inherited) tabs.postMessage({ seeks: inherited });
    setTimeout(resolve, inherited ? TAB_ANSWER_MS : 0, false);
  });
}

// The response's own length is that of the compressed file, so the page says what to expect.
async function download(url, expectedBytes) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answers ${response.status} for ${url}`);
  const reader = response.body.getReader();
  const chunks = [];
  for (let bytes = 0; ; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(chunks).arrayBuffer();
    chunks.push(value);
    bytes += value.length;
    const share = Math.min(bytes / expectedBytes, 1);
    document.getElementById("progress").value = share;
    document.getElementById("status").textContent = `Loading… ${Math.floor(100 * share)}%`;
  }
}

async function start(bindings, wasm) {
  importObject.env.sapp_set_clipboard = (text, length) => copy(UTF8ToString(text, length));
  register_plugins(plugins);
  const module = await WebAssembly.compile(wasm);
  // macroquad imports functions for optional features that gl.js doesn't have.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    if (from !== "env") continue;
    importObject.env[name] ??= () => {
      throw new Error(`gl.js has no ${name}`);
    };
  }
  wasm_exports = await bindings.default({ module_or_path: module });
  wasm_memory = wasm_exports.memory;
  init_plugins(plugins);
  reportCrashes();
  wasm_exports.__wbindgen_start();
  passCommandKey();
  runWhileHidden();
  copyWithinGestures();
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

function reportCrashes() {
  addEventListener("error", ({ error, filename, message }) => {
    // A browser's extensions have errors of their own.
    if (error instanceof WebAssembly.RuntimeError || filename.startsWith(location.origin)) {
      showFailure("The game has stopped. Reload to get back in.", message);
    }
  });
  canvas.addEventListener("webglcontextlost", () => {
    showFailure("The browser has taken the graphics card from the game. Reload to get back in.");
  });
}

// A hidden tab gets no animation frames and one timer a second at most, which would hold up the
// other players. A worker's timers keep their pace.
function runWhileHidden() {
  const source = "onmessage = ({ data }) => setTimeout(postMessage, data, null)";
  const timer = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  let isWaiting = false;
  const wait = (milliseconds) => {
    if (isWaiting || !document.hidden || window.hasFailed) return;
    isWaiting = true;
    timer.postMessage(milliseconds);
  };
  timer.onmessage = () => {
    const began = performance.now();
    isWaiting = false;
    wasm_exports.frame();
    wait(HIDDEN_FRAME_MS - (performance.now() - began));
  };
  document.addEventListener("visibilitychange", () => wait(0));
  wait(0);
}

// gl.js leaves out a Mac's Command key, without which nothing could be pasted there.
function passCommandKey() {
  const onKeyDown = canvas.onkeydown;
  canvas.onkeydown = (event) => {
    if (!event.metaKey) return onKeyDown(event);
    const key = into_sapp_keycode(event.code);
    wasm_exports.key_down(key, SAPP_MODIFIER_SUPER, event.repeat);
    // No release is reported while Command is down.
    wasm_exports.key_up(key, SAPP_MODIFIER_SUPER);
  };
}

// Safari copies only while the user's click or key is being handled, and the game would see that a
// frame later. It sets offersCopying while it shows something to copy.
function copyWithinGestures() {
  for (const type of ["keydown", "mousedown", "mouseup", "touchend"]) {
    addEventListener(type, () => {
      if (!window.offersCopying || window.hasFailed) return;
      window.offersCopying = false;
      wasm_exports.frame();
    });
  }
}

// navigator.clipboard exists only over HTTPS, and a game on a home network has none. The events
// that copying causes call into the game, so it waits until the game's frame is over.
function copy(text) {
  queueMicrotask(() => {
    const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    document.body.append(field);
    field.select();
    document.execCommand("copy");
    field.remove();
    canvas.focus();
  });
}
