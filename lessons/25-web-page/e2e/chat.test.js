import assert from "node:assert/strict";
import fs from "node:fs";
import { chat, clipboard, gone, pageTest, press, see, seeImage, send } from "./harness.js";
import { HeldWords } from "./model.js";

pageTest(
  "an answer has its table, code, diagram and tokens, and survives a reload",
  async (page) => {
    await see(page, "#model", "Stand-in");
    await press(page, "Show me a report");
    await see(page, ".ending", /\d+ tokens/);
    await page.reload();
    await see(page, ".assistant td.right", "357.00");
    await see(page, ".code .s-comment", "before tax");
    await seeImage(page, ".diagram img");
    await see(page, "#tokens", /\d+ tokens/);
    await press(page, "Copy code");
    assert.match(await clipboard(page), /^fn sales/);
  },
);

pageTest("a tool card unfolds into its arguments and result", async (page) => {
  await chat(page, "Compute 6*7");
  await see(page, ".tool .state", "done");
  await gone(page, ".tool pre");
  await page.press(".tool summary", "Enter");
  await see(page, ".tool dd", "6*7");
  await see(page, ".tool pre", "42");
});

pageTest("Shift+Enter breaks the line, and Up and Down recall", async (page) => {
  await chat(page, "Echo first");
  await page.keyboard.type("Echo a");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("b");
  await page.keyboard.press("ArrowUp");
  assert.equal(await page.inputValue("#message"), "Echo a\nb");
  await chat(page, "Echo second");
  for (const [key, wanted] of [
    ["ArrowUp", "Echo second"],
    ["ArrowUp", "Echo first"],
    ["ArrowDown", "Echo second"],
    ["ArrowDown", ""],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await page.inputValue("#message"), wanted);
  }
});

pageTest("Enter during Chinese composition does not send", async (page) => {
  const input = await page.context().newCDPSession(page);
  await page.fill("#message", "Echo ");
  await input.send("Input.imeSetComposition", { text: "cha", selectionStart: 3, selectionEnd: 3 });
  await page.evaluate("addEventListener('keydown', (event) => (window.pressed = event.key))");
  await input.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 13,
  });
  await input.send("Input.insertText", { text: "茶" });
  assert.equal(await page.evaluate("window.pressed"), "Enter");
  assert.equal(await page.inputValue("#message"), "Echo 茶");
  await page.keyboard.press("Enter");
  await see(page, ".assistant", "茶");
});

pageTest("Escape and the button each stop a streaming answer", async (page) => {
  await send(page, "Tell a long story");
  await see(page, ".assistant p", "kettle");
  await page.keyboard.press("Escape");
  await see(page, "#transcript > .note", /stopped/i);
  await send(page, "Tell a long story");
  await press(page, "Stop");
  await page
    .locator("#transcript > .note", { hasText: /stopped/i })
    .nth(1)
    .waitFor();
  await chat(page, "Echo still here");
  await see(page, ".assistant", "still here");
});

const endOfAnswer = new HeldWords();
pageTest(
  "a reload in the middle of an answer picks it up",
  async (page) => {
    await send(page, "Story");
    await see(page, ".assistant", "Once upon");
    await page.reload();
    await see(page, ".assistant", "Once upon");
    endOfAnswer.release("a time.");
    await see(page, ".ending");
    await see(page, ".assistant p", "a time.");
    assert.deepEqual(await page.locator(".assistant").allInnerTexts(), ["Once upon a time."]);
    assert.equal(await page.locator(".user").count(), 1);
  },
  { script: () => ({ say: "Once upon ", rest: endOfAnswer.words }) },
);

pageTest("a write waits for approval, even across a reload", async (page, server) => {
  await send(page, "Write jasmine to notes.md");
  await see(page, ".approval", "notes.md");
  await page.reload();
  await see(page, ".approval", "jasmine");
  assert(!fs.existsSync(server.file(page, "notes.md")));
  await press(page, "Approve");
  await see(page, "#tree .file", "notes.md");
  await gone(page, ".approval");
  assert.equal(fs.readFileSync(server.file(page, "notes.md"), "utf8"), "jasmine");
});

pageTest(
  "a refused or stopped call does not run, and Always is not asked again",
  async (page, server) => {
    await send(page, "Write a to refused.md");
    await press(page, "Refuse");
    await see(page, ".tool .state", "refused");
    await send(page, "Write a to stopped.md");
    await see(page, ".approval");
    await page.keyboard.press("Escape");
    await gone(page, ".approval");
    await page.locator(".ending").nth(1).waitFor({ state: "attached" });
    assert.equal(await page.locator(".ending button").count(), 1, "no answer, so nothing to copy");
    await send(page, "Write a to first.md");
    await press(page, "Always allow write_file");
    await chat(page, "Write a to second.md");
    assert.deepEqual(fs.readdirSync(server.file(page, "")).sort(), ["first.md", "second.md"]);
  },
);

pageTest("a failure says why, and can be tried again", async (page) => {
  await chat(page, "Fail");
  await see(page, ".problem", "because you asked");
  await press(page, "Try again");
  await page.locator(".problem").nth(1).waitFor();
  assert.equal(await page.locator(".user").count(), 1);
});

pageTest(
  "when the server dies, the page says so, keeps the draft and catches up",
  async (page, server) => {
    await chat(page, "Echo before");
    await server.kill();
    await see(page, "#offline");
    await page.fill("#message", "Echo after");
    await page.keyboard.press("Enter");
    await see(page, ".toast", "cannot be reached");
    await see(page, "#offline code", `--port ${new URL(server.url).port} --data ${server.data}`);
    await server.start();
    await gone(page, "#offline");
    await page.keyboard.press("Enter");
    await see(page, ".assistant", "after");
    assert.deepEqual(await page.locator(".user").allInnerTexts(), ["Echo before", "Echo after"]);
  },
);

pageTest("a run that a crash cut short does not leave the page busy", async (page, server) => {
  await send(page, "Tell a long story");
  await server.kill();
  await server.start();
  await see(page, ".problem", "the server ended during this run");
  await chat(page, "Echo again");
  await see(page, ".assistant", "again");
});
