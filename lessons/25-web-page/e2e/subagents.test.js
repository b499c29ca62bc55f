import assert from "node:assert/strict";
import { chat, pageTest, press, see } from "./harness.js";
import { HeldWords, withSubagent } from "./model.js";

/** @import {Page} from "playwright-core" */

/**
 * The shelves that the subagent has counted aloud.
 * @param {Page} page
 */
async function shelves(page) {
  const text = await page.innerText(".subagent");
  return [...text.matchAll(/Shelf (\d+):/g)].map((match) => Number(match[1]));
}

const lastShelf = new HeldWords();
const clerkCounts = withSubagent(({ isResult }) => {
  if (isResult) return { say: "24 tins in all." };
  return {
    say: "Shelf 1: 12 tins. ",
    rest: lastShelf.words,
    calls: [["calculator", { expression: "2*12" }]],
  };
});

pageTest(
  "a reload during a subagent's run loses and doubles nothing",
  async (page) => {
    await press(page, "Subagents");
    await chat(page, "Go");
    await see(page, ".subagent", "Shelf 1:");
    await page.reload();
    await see(page, "#subagent-counts", "1 running");

    lastShelf.release("Shelf 2: 12 tins.");
    await see(page, "#subagent-counts", "1 done");
    await see(page, ".assistant", "Noted.");
    await see(page, ".subagent .output", "24 tins");
    assert.deepEqual(await shelves(page), [1, 2]);
    assert.equal(await page.locator(".subagent .tool").count(), 1);
    assert.equal(await page.locator(".results").count(), 1);

    const timeline = await page.locator(".timeline > li").allInnerTexts();
    await page.reload();
    await see(page, ".subagent .output", "24 tins");
    assert.deepEqual(await page.locator(".timeline > li").allInnerTexts(), timeline);
    assert.equal(await page.locator(".results").count(), 1);
  },
  { script: clerkCounts },
);

pageTest(
  "a subagent can be cancelled, and one that a crash ended shows as failed",
  async (page, server) => {
    await press(page, "Subagents");
    await chat(page, "Start a subagent for 300 seconds");
    await press(page, "Cancel");
    await see(page, "#subagent-counts", "1 cancelled");
    await press(page, "New chat");
    await see(page, "#welcome");
    await chat(page, "Start a subagent for 300 seconds");
    await see(page, ".subagent", "Shelf 3:");
    await server.kill();
    await server.start();
    await see(page, "#subagent-counts", "1 failed");
    const counted = await shelves(page);
    assert.deepEqual(
      counted,
      counted.map((_, index) => index + 1),
    );
  },
);
