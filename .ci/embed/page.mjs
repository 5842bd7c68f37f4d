// Opens the address that it is given in Chromium, and prints the console until the match has ended.

import { setTimeout as sleep } from "node:timers/promises";

import { launch } from "../web/browsers.mjs";

const tab = await launch("chromium", process.cwd()).open(process.argv[2]);
tab.on("Runtime.exceptionThrown", ({ exceptionDetails }) => console.log(exceptionDetails));
tab.on("Runtime.consoleAPICalled", async ({ args: [{ value: line }] }) => {
  console.log(line);
  if (/^(finished|failed)/.test(line)) {
    // The other peer still waits for the goodbye.
    await sleep(2000);
    process.exit(line.startsWith("failed") ? 1 : 0);
  }
});
