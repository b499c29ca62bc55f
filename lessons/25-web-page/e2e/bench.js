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
 * Clicks, and waits until each of `results` exists and a frame has been drawn.
 * @param {Page} page
 * @param {string} target a selector
 * @param {string[]} results selectors
 * @returns {Promise<number[]>} milliseconds from the click to each
 */
async function timeClick(page, target, results) {
  await page.locator(target).scrollIntoViewIfNeeded();
  await page.waitForTimeout(500);
  return page.evaluate(
    async ({ target, results }) => {
      const frame = () =>
        new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const started = performance.now();
      /** @type {HTMLElement} */ (document.querySelector(target)).click();
      const times = [];
      for (const result of results) {
        while (!document.querySelector(result)) await frame();
        await frame();
        times.push(Math.round(performance.now() - started));
      }
      return times;
    },
    { target, results },
  );
}

/** @param {string} what @param {number[]} times */
function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, slowest] = [sorted[Math.floor(CLICKS / 2)], sorted.at(-1)];
  console.log(`${what}: median ${median} ms, twentieth ${times[19]} ms, slowest ${slowest} ms`);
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
  const line = '  {"day": "2026-03-01", "tea": "jasmine", "tins": 4, "price": 8.5},\n';
  fs.writeFileSync(server.file(page, "big.json"), `[\n${line.repeat(FILE_BYTES / line.length)}{}]`);
  for (let number = 1; number < FILES; number++) {
    fs.writeFileSync(server.file(page, `f${number}.txt`), `file ${number}\n`);
  }
  for (const last of ["f999.txt", "f1999.txt"]) {
    await page.getByRole("button", { name: "Show more files" }).click();
    await page.locator(`[data-path="${last}"]`).waitFor();
  }

  const opens = [];
  for (let click = 1; click <= CLICKS; click++) {
    opens.push(
      ...(await timeClick(page, `[data-path="f${click * 90}.txt"]`, ["#preview article"])),
    );
  }
  report(`Opening one of ${FILES} files`, opens);

  await page.click('[data-path="big.json"]');
  const loads = [];
  const colourings = [];
  await page.locator("#preview .s-string").first().waitFor();
  for (let click = 1; click <= CLICKS; click++) {
    const next = `#preview article:nth-child(${click + 1})`;
    const [shown, coloured] = await timeClick(page, "#preview-more", [next, `${next} .s-string`]);
    loads.push(shown);
    colourings.push(coloured);
  }
  report("Load more in a 5 MB JSON file, until the text is shown", loads);
  report("The same, until it is highlighted", colourings);
} finally {
  await browser.close();
  await server.remove();
}
