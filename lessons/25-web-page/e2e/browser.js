// Starts a real browser, which must be installed already: Chromium, or Firefox if FIREFOX_PATH
// names it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium, firefox } from "playwright-core";
import { SUFFIX } from "./server.js";

const { FIREFOX_PATH } = process.env;

export const IS_FIREFOX = Boolean(FIREFOX_PATH);

export function launch() {
  return IS_FIREFOX ? launchFirefox() : launchChromium();
}

/** This channel drives an ordinary Firefox. The default one needs Playwright's own build. */
function launchFirefox() {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: FIREFOX_PATH,
    // With no names to look up and no proxy, it cannot reach its maker's services.
    firefoxUserPrefs: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });
}

function launchChromium() {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const places = names.flatMap((name) => folders.map((folder) => path.join(folder, name + SUFFIX)));
  const found = process.env.CHROMIUM_PATH ?? places.find((place) => fs.existsSync(place));
  assert(found, "Install Chromium, or set CHROMIUM_PATH to it.");
  return found;
}
