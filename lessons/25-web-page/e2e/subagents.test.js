import assert from "node:assert/strict";
import fs from "node:fs";
import { chat, pageTest, press, see, send } from "./harness.js";
import { HeldWords, callsThenFinish, withSubagent } from "./model.js";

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

pageTest("no Cancel moves while subagents stream", async (page) => {
  await press(page, "Subagents");
  await chat(page, "Start a subagent for 300 seconds");
  await chat(page, "Start a subagent for 299 seconds");
  await see(page, "#subagent-counts", "2 running");
  const places = () =>
    page.$$eval(".subagent .task button", (all) => all.map((one) => one.getBoundingClientRect().y));
  const before = await places();
  assert.equal(before.length, 2);
  await see(page, ".subagent:first-child .output", "Shelf 40:");
  assert.deepEqual(await places(), before);
});

/**
 * The states of the subagent's calls, which a reload must not change.
 * @param {Page} page
 * @param {string[]} states
 */
async function assertCancelledWith(page, states) {
  await press(page, "Cancel");
  for (const visit of ["live", "after a reload"]) {
    await see(page, "#subagent-counts", "1 cancelled");
    assert.deepEqual(await page.locator(".subagent .tool .state").allTextContents(), states, visit);
    await page.reload();
  }
}

const threeCalls = withSubagent(
  callsThenFinish(
    ["write_file", { path: "a.txt", content: "a" }],
    ["exec", { command: "touch begun; sleep 50" }],
    ["write_file", { path: "b.txt", content: "b" }],
  ),
);

pageTest(
  "a cancelled subagent's calls show what each really did, and the model is told",
  async (page, server, model) => {
    await press(page, "Subagents");
    await chat(page, "Go");
    await see(page, ".subagent .tool:has-text('sleep 50') .state", "running");
    const begun = server.file(page, "subagents/sub-1/begun");
    for (let tries = 0; tries < 600 && !fs.existsSync(begun); tries++)
      await page.waitForTimeout(50);
    await assertCancelledWith(page, ["done", "stopped", "not run"]);
    await chat(page, "And?");
    const told = model.requests.at(-1)?.filter(({ role }) => role === "user");
    assert.match(told?.map(({ content }) => content).join("\n") ?? "", /Clerk.*cancelled/);
  },
  { flags: ["--yes"], script: threeCalls },
);

pageTest(
  "a subagent that is cancelled at a question has run nothing",
  async (page) => {
    await press(page, "Subagents");
    await send(page, "Go");
    await press(page, "Approve");
    await see(page, ".approval", "sleep 50");
    await assertCancelledWith(page, ["not run", "not run"]);
  },
  { script: threeCalls },
);

let sum = 0;
pageTest(
  "a subagent that runs out of steps is not shown as done",
  async (page) => {
    await press(page, "Subagents");
    await chat(page, "Go");
    await see(page, ".subagent > summary .state", "unfinished");
  },
  { script: withSubagent(() => ({ calls: [["calculator", { expression: `1+${sum++}` }]] })) },
);

pageTest(
  "after a crash, a subagent's calls are not said to be done or not run",
  async (page, server) => {
    await press(page, "Subagents");
    await chat(page, "Go");
    await see(page, ".subagent .tool:has-text('b.txt') .state", "running");
    await server.kill();
    await server.start();
    await see(page, "#subagent-counts", "1 failed");
    const states = await page.locator(".subagent .tool .state").allTextContents();
    assert.deepEqual(states, ["interrupted", "interrupted", "interrupted"]);
  },
  { flags: ["--yes"], script: threeCalls },
);
