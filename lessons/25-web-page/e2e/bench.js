// Times two things that must feel instant, from the click to the frame that shows the result.
// Build the demo, and then: npm run bench

import fs from "node:fs";
import { launch } from "./browser.js";
import { Server } from "./server.js";

/** @import {Page} from "playwright-core" */

const CLICKS = 21;
const FILES = 2000;
const FILE_BYTES = 5_000_000;

/**
 * Clicks, and waits until `result` exists and a frame has been drawn.
 * @param {Page} page
 * @param {string} target a selector
 * @param {string} result a selector
 * @returns {Promise<number>} milliseconds
 */
async function timeClick(page, target, result) {
  await page.locator(target).scrollIntoViewIfNeeded();
  await page.waitForTimeout(500);
  return page.evaluate(
    async ([target, result]) => {
      const frame = () =>
        new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const started = performance.now();
      /** @type {HTMLElement} */ (document.querySelector(target)).click();
      while (!document.querySelector(result)) await frame();
      await frame();
      return performance.now() - started;
    },
    [target, result],
  );
}

/** @param {string} what @param {number[]} times */
function report(what, times) {
  times.sort((a, b) => a - b);
  const median = times[Math.floor(times.length / 2)].toFixed(0);
  console.log(`${what}: median ${median} ms, slowest ${times.at(-1)?.toFixed(0)} ms of ${CLICKS}`);
}

const server = new Server();
const browser = await launch();
try {
  await server.start();
  const page = await browser.newPage();
  await page.request.get(server.link);
  await page.request.post(`${server.url}/sessions`, { data: { session_id: "bench" } });
  await page.goto(`${server.url}/#bench`);

  fs.mkdirSync(server.file(page, ""), { recursive: true });
  const line = "2026-03-01,jasmine,4,8.50,paid by card\n";
  fs.writeFileSync(server.file(page, "big.csv"), line.repeat(FILE_BYTES / line.length));
  for (let number = 1; number < FILES; number++) {
    fs.writeFileSync(server.file(page, `f${number}.txt`), `file ${number}\n`);
  }
  for (const last of ["f999.txt", "f1999.txt"]) {
    await page.getByRole("button", { name: "Show more files" }).click();
    await page.locator(`[data-path="${last}"]`).waitFor();
  }

  const opens = [];
  for (let click = 1; click <= CLICKS; click++) {
    opens.push(await timeClick(page, `[data-path="f${click * 90}.txt"]`, "#preview article"));
  }
  report(`Opening one of ${FILES} files`, opens);

  await page.click('[data-path="big.csv"]');
  const loads = [];
  for (let click = 1; click <= CLICKS; click++) {
    loads.push(await timeClick(page, "#preview-more", `#preview article:nth-child(${click + 1})`));
  }
  report("Load more in a 5 MB file", loads);
} finally {
  await browser.close();
  await server.remove();
}
