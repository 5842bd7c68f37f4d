// Follows a link in a browser, plays one round with its hands off, and prints the page's events as
// the command would. Usage: node player.mjs BROWSER LINK

import { launch } from "./browsers.mjs";

const [name, link] = process.argv.slice(2);
const tab = await launch(name, ".").open(link);
const add = tab.add.bind(tab);
tab.add = (line) => (console.log(line), add(line));
await tab.getReady();
await tab.waitFor({ event: "finished" });
// The others may still need to hear from it.
setTimeout(process.exit, 1000);
