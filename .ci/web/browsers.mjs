// The browsers, by name.

import { Chromium } from "./chromium.mjs";
import { Firefox } from "./firefox.mjs";

// Their process groups are their own, so they would outlive an interrupted run.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export const launch = (name, folder) => new { chromium: Chromium, firefox: Firefox }[name](folder);
