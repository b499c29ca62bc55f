import assert from "node:assert/strict";
import fs from "node:fs";
import { chat, gone, isInSight, pageTest, press, see, seeStates, send, upload } from "./harness.js";
import { callsThenFinish, withSubagent } from "./model.js";

/** @import {Page} from "playwright-core" */

/**
 * Clicks a button, and clicks the same spot again as soon as `next` is there. That is a double
 * click at its most unlucky. A finger's second tap does not count as a second click, hence `count`.
 * @param {Page} page
 * @param {string} name
 * @param {string} next a selector
 * @param {1 | 2} count
 */
async function clickTwice(page, name, next, count) {
  // The page's timers stand still, so a slow computer cannot make the two clicks far apart.
  await page.getByRole("button", { name, exact: true }).click({ trial: true });
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  await press(page, name);
  await page.locator(next).waitFor({ state: "attached" });
  if (count === 2) await page.clock.runFor(2000);
  await page.locator(next).dispatchEvent("click", { detail: count });
  await page.clock.resume();
}

const editThenRemove = callsThenFinish(
  ["edit_file", { path: "orders.csv", old_text: "sencha,4", new_text: "sencha,5" }],
  ["exec", { command: "rm orders.csv" }],
);

for (const count of /** @type {const} */ ([1, 2])) {
  const how = count === 1 ? "tap" : "click";
  for (const [first, second] of [
    ["Approve", "Approve"],
    ["Always allow edit_file", "Always allow exec"],
  ]) {
    pageTest(
      `a double ${how} on ${first} answers one question`,
      async (page, server) => {
        await page.clock.install();
        await upload(page, "orders.csv", "sencha,4\n");
        await see(page, "#tree .file");
        await send(page, "Go");
        const next = `.approval:has-text("rm orders.csv") button:text-is("${second}")`;
        await clickTwice(page, first, next, count);
        await press(page, "Refuse");
        await seeStates(page, ["done", "refused"]);
        assert.equal(fs.readFileSync(server.file(page, "orders.csv"), "utf8"), "sencha,5\n");
        assert.doesNotMatch(await page.innerText("#tray"), /exec/);
      },
      { script: editThenRemove },
    );
  }

  pageTest(`a double ${how} on Send does not stop the run`, async (page) => {
    await page.clock.install();
    await page.fill("#message", "Run echo hi");
    await clickTwice(page, "Send", "#stop:not([hidden])", count);
    await press(page, "Approve");
    await seeStates(page, ["done"]);
  });
}

pageTest("a double click on a suggestion makes one chat", async (page) => {
  await page.getByRole("button", { name: "Compute 6*7" }).evaluate((button) => {
    for (const detail of [1, 1, 2]) button.dispatchEvent(new MouseEvent("click", { detail }));
  });
  await see(page, ".assistant", "42");
  await page.reload();
  await see(page, ".assistant", "42");
  assert.equal(await page.locator("#sessions li").count(), 1);
  assert.equal(await page.locator(".user").count(), 1);
});

pageTest("the page's questions queue, and name their chat", async (page, server) => {
  await chat(page, "Echo keep me");
  await press(page, "New chat");
  await see(page, "#welcome");
  await chat(page, "Echo files");
  await upload(page, "a.txt", "old");
  await see(page, "#tree .file");

  const held = new Promise((resolve) => page.route("**/workspace/raw*", resolve, { times: 1 }));
  await upload(page, "a.txt", "new");
  await page.locator("#sessions li", { hasText: "keep me" }).getByLabel("Delete").press("Enter");
  await (await held).continue();
  await see(page, "#uploads .state", "waiting");
  await see(page, "#question", "Delete “Echo keep me”?");
  await press(page, "Cancel");
  await see(page, "#question", "The chat “Echo files” already has a file named a.txt");
  await press(page, "Replace");
  await gone(page, "#uploads progress");
  assert.equal(fs.readFileSync(server.file(page, "a.txt"), "utf8"), "new");
  assert.equal(await page.locator("#sessions li").count(), 2);
});

pageTest(
  "an edit is approved as a path and a diff, and then waits its turn",
  async (page) => {
    await upload(page, "orders.csv", "oolong,2\nsencha,4\n");
    await see(page, "#tree .file");
    await send(page, "Go");
    await see(page, ".approval > .fields", "orders.csv");
    await see(page, ".tool summary", "orders.csv · sencha,4 · sencha,5");
    const changed = page.locator(".approval .diff :is(.removed, .added)");
    assert.deepEqual(await changed.allTextContents(), ["-sencha,4", "+sencha,5"]);
    await press(page, "Approve");
    await seeStates(page, ["approved", "waiting"]);
  },
  { script: editThenRemove },
);

const lines = Array.from({ length: 60 }, (_, number) => `echo ${number}`);
pageTest(
  "a long command is shown from its start, with invisible characters spelled out",
  async (page) => {
    await send(page, "Go");
    for (const visit of ["live", "after a reload"]) {
      await see(page, ".approval button:not([aria-disabled])");
      const card = await page.locator(".approval").boundingBox();
      const view = await page.locator("#scroller").boundingBox();
      assert(card && view && card.height > view.height, visit);
      assert(card.y >= view.y && card.y < view.y + 20, visit);
      await page.reload();
    }
    await see(page, ".approval dt", "61 lines");
    const marks = await page.locator(".approval mark").allTextContents();
    assert.deepEqual(marks, ["U+202E", "U+00A0", "U+000D", "U+E0041", "U+3164"]);
    await press(page, "Refuse");
    await seeStates(page, ["refused"]);
  },
  {
    script: callsThenFinish([
      "exec",
      { command: ["echo \u202e\u00a0\r\u{e0041}\u3164 茶", ...lines].join("\n") },
    ]),
  },
);

pageTest("what Always covers is shown, and can be withdrawn", async (page) => {
  await send(page, "Run echo one");
  await see(page, ".approval", "run any command without asking");
  await press(page, "Always allow exec");
  await seeStates(page, ["done"]);
  await chat(page, "Run echo two");
  await page.reload();
  await press(page, "Withdraw always for exec");
  await gone(page, "#always");
  await send(page, "Run echo three");
  await seeStates(page, ["done", "done", "waiting"]);
});

const clerkWrites = withSubagent(
  callsThenFinish(["write_file", { path: "count.txt", content: "12 tins" }]),
);

pageTest(
  "a subagent's question reaches the page, and a refusal is not shown as done",
  async (page, server) => {
    await press(page, "Subagents");
    await send(page, "Go");
    await see(page, ".approval", "The subagent “Clerk” asks to use write_file");
    await see(page, "#subagent-counts", "1 waiting");
    await press(page, "Refuse");
    for (let visit = 0; visit < 2; visit++) {
      await see(page, ".subagent > summary .state", "1 call refused");
      await see(page, ".subagent .tool .state", "refused");
      await page.reload();
    }
    assert(!fs.existsSync(server.file(page, "subagents/sub-1/count.txt")));
  },
  { script: clerkWrites },
);

pageTest(
  "a phone's tabs and the list of chats mark a chat that is waiting",
  async (page, server) => {
    await send(page, "Go");
    await see(page, "#waiting-here");
    await press(page, "All chats");
    await press(page, "New chat");
    await see(page, "#waiting-elsewhere");
    await gone(page, "#waiting-here");
    await page.click("#waiting-elsewhere");
    await page.locator("#sessions a", { hasText: "waiting" }).click();
    await see(page, ".approval .added", "12 tins");
    await press(page, "Approve");
    await see(page, ".assistant", "Noted.");
    await gone(page, "#waiting-here");
    assert(fs.existsSync(server.file(page, "subagents/sub-1/count.txt")));
  },
  { script: clerkWrites, viewport: { width: 360, height: 700 } },
);

pageTest(
  "a small phone's tabs fit with every mark on them",
  async (page) => {
    await send(page, "Go");
    await see(page, "#waiting-here");
    await press(page, "All chats");
    await press(page, "New chat");
    await see(page, "#welcome");
    await send(page, "Go");
    for (const mark of ["#waiting-here", "#waiting-elsewhere", "#views .count"]) {
      await see(page, mark);
    }
    const overflows = await page.$$eval("#views, #views button", (nodes) =>
      nodes.some((node) => node.scrollWidth > node.clientWidth || node.scrollHeight > 44),
    );
    assert(!overflows);
  },
  { script: clerkWrites, viewport: { width: 320, height: 640 } },
);

pageTest(
  "a long diff is shown from its start, and its answers stay in sight",
  async (page) => {
    await send(page, "Go");
    await see(page, ".approval button:not([aria-disabled])");
    for (const part of ["header", ".primary", "input"]) {
      assert(await isInSight(page, `.approval ${part}`), part);
    }
    await page.mouse.move(180, 300);
    await page.mouse.wheel(0, 10_000);
    await page.waitForFunction(() => {
      const last = document.querySelector(".approval .diff > :last-child");
      const answers = document.querySelector(".approval footer");
      return (
        last &&
        answers &&
        last.getBoundingClientRect().bottom <= answers.getBoundingClientRect().top
      );
    });
  },
  {
    viewport: { width: 360, height: 700 },
    script: callsThenFinish(["write_file", { path: "a.sh", content: lines.join("\n") }]),
  },
);

pageTest(
  "a refusal's words reach the model, and stay in the chat",
  async (page, server, model) => {
    await send(page, "Go");
    await see(page, ".approval button:not([aria-disabled])");
    await page.press(".approval input", "Enter"); // with no words, this answers nothing
    await page.fill(".approval input", "no, put the <b>separator</b> first");
    await page.keyboard.press("Enter");
    await see(page, ".assistant", "Finished.");
    await seeStates(page, ["refused"]);
    assert.match(model.requests[1].at(-1)?.content ?? "", /put the <b>separator<\/b> first/);
    assert(!fs.existsSync(server.file(page, "a.txt")));
    await page.reload();
    await see(page, ".reason", "no, put the <b>separator</b> first");
  },
  { script: callsThenFinish(["write_file", { path: "a.txt", content: "tea" }]) },
);

pageTest("a file that changes during a question brings a new question", async (page, server) => {
  await send(page, "Write tea to a.txt");
  await see(page, ".approval .added", "tea");
  fs.writeFileSync(server.file(page, "a.txt"), "mine");
  await press(page, "Approve");
  await see(page, ".approval .warning", "The file has changed");
  await see(page, ".approval .removed", "mine");
  await press(page, "Refuse");
  await seeStates(page, ["refused"]);
  assert.equal(fs.readFileSync(server.file(page, "a.txt"), "utf8"), "mine");
});

pageTest(
  "Undo, pressed or typed, puts a file back and is not sent to the model",
  async (page, server, model) => {
    await upload(page, "a.txt", "sencha");
    await page.click("#tree .file");
    await press(page, "Undo");
    await see(page, ".toast", "nothing to undo");
    const ways = [
      () => press(page, "Undo"),
      () => page.fill("#message", "/undo").then(() => page.press("#message", "Enter")),
    ];
    for (const [index, undo] of ways.entries()) {
      await chat(page, "Go");
      await see(page, "#preview pre", "oolong");
      await undo();
      await page.locator(".undone", { hasText: "a.txt" }).nth(index).waitFor();
      await see(page, "#preview pre", "sencha");
      assert.equal(fs.readFileSync(server.file(page, "a.txt"), "utf8"), "sencha");
    }
    assert.equal(model.requests.length, 4);
    await page.waitForFunction("document.querySelector('#message').value === ''");
  },
  {
    flags: ["--yes"],
    script: callsThenFinish([
      "edit_file",
      { path: "a.txt", old_text: "sencha", new_text: "oolong" },
    ]),
  },
);
