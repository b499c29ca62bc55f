// Starts a real Chromium, which must be installed already.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { SUFFIX } from "./server.js";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const places = names.flatMap((name) => folders.map((folder) => path.join(folder, name + SUFFIX)));
  const found = process.env.CHROMIUM_PATH ?? places.find((place) => fs.existsSync(place));
  assert(found, "Install Chromium, or set CHROMIUM_PATH to it.");
  return found;
}

export function launch() {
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
