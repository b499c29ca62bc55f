// What the page says is happening is what is happening.

import assert from "node:assert/strict";
import fs from "node:fs";
import { chat, gone, pageTest, press, see, seeStates, send } from "./harness.js";
import { callsThenFinish, withSubagent } from "./model.js";

pageTest(
  "a command that fails is shown as failed",
  async (page) => {
    for (const command of ["true", "exit 1", "no-such-program"]) await chat(page, `Run ${command}`);
    await seeStates(page, ["done", "failed: exit code 1", "failed: exit code 127"]);
  },
  { flags: ["--yes"] },
);

pageTest(
  "the total has a subagent's tokens, and a subagent's link opens its own file",
  async (page, server, model) => {
    await send(page, "Go");
    await see(page, ".assistant", "Noted.");
    assert.equal(model.requests.length, 4);
    await see(page, "#tokens", "440 tokens");

    fs.writeFileSync(server.file(page, "count.txt"), "the parent's");
    fs.writeFileSync(server.file(page, "subagents/sub-1/count.txt"), "the subagent's");
    await page.click("#right [data-view=subagents]");
    await page.getByRole("link", { name: "my count" }).click();
    await see(page, "#preview pre", "the subagent's");
  },
  { script: withSubagent(() => ({ say: "See [my count](count.txt)." })) },
);

pageTest(
  "the total has the tokens of summaries",
  async (page, _, model) => {
    for (let turn = 0; turn < 6; turn++) await chat(page, `${turn} ${"jasmine tea ".repeat(500)}`);
    assert(model.requests.length > 6, "no summary was made");
    await see(page, "#tokens", `${(model.requests.length * 110).toLocaleString("en")} tokens`);
  },
  { settings: { CONTEXT_TOKENS: "8000" }, script: () => ({ say: "Tea." }) },
);

pageTest("Escape stops subagents after the parent has answered", async (page) => {
  await press(page, "Subagents");
  await chat(page, "Start a subagent for 300 seconds");
  await see(page, "#working", "Subagents are working");
  await page.keyboard.press("Escape");
  await see(page, "#subagent-counts", "1 cancelled");
  await gone(page, "#stop");
});

pageTest(
  "the wait after a 429 is shown, and Stop ends it",
  async (page, _, model) => {
    await send(page, "Hello");
    await see(page, "#working", /429.*again in 3 s/);
    await page.keyboard.press("Escape");
    await see(page, "#transcript > .note", "Stopped");
    const sent = model.requests.length;
    await page.waitForTimeout(4000); // past the time of the next try
    assert.equal(model.requests.length, sent);
  },
  { script: () => ({ status: 429, retryAfter: 3, say: "slow down" }) },
);

pageTest(
  "a stopped reply's tokens are counted, and marked as an estimate",
  async (page) => {
    await chat(page, "Hello");
    await see(page, "#tokens", /^110 tokens/);
    await send(page, "Story");
    await see(page, ".assistant", "Once upon");
    await page.keyboard.press("Escape");
    await see(page, ".ending", /about [\d,]+ tokens/);
    await see(page, "#tokens", /^about /);
    assert(Number((await page.innerText("#tokens")).replace(/\D/g, "")) > 110);
  },
  { script: ({ last }) => (last === "Story" ? { say: "Once upon", hang: true } : { say: "Hi." }) },
);

/** @param {number} id */
function isAlive(id) {
  try {
    return process.kill(id, 0);
  } catch {
    return false;
  }
}

pageTest(
  "commands in the background are listed, and End and Stop end them",
  async (page, server) => {
    await chat(page, "Go");
    await page.reload();
    await see(page, "#commands li", "two.pid");
    const ids = ["one.pid", "two.pid"].map((name) =>
      Number(fs.readFileSync(server.file(page, name))),
    );
    assert.deepEqual(ids.map(isAlive), [true, true]);

    await page.locator("#commands li", { hasText: "one.pid" }).getByText("End").click();
    await gone(page, "#commands li:nth-child(2)");
    assert.deepEqual(ids.map(isAlive), [false, true]);
    await press(page, "Stop");
    await gone(page, "#commands li");
    await gone(page, "#stop");
    assert.deepEqual(ids.map(isAlive), [false, false]);
  },
  {
    flags: ["--yes"],
    script: callsThenFinish(
      ["exec", { command: "echo $$ > one.pid; exec sleep 50", yield_time_ms: 500 }],
      ["exec", { command: "echo $$ > two.pid; exec sleep 50", yield_time_ms: 500 }],
    ),
  },
);
