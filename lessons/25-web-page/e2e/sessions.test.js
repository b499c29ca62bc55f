import assert from "node:assert/strict";
import { chat, gone, pageTest, press, see, send, upload } from "./harness.js";
import { callsThenFinish } from "./model.js";

pageTest("chats are made, switched, renamed and deleted", async (page) => {
  await chat(page, "Echo one");
  await press(page, "New chat");
  await see(page, "#welcome");
  await chat(page, "Echo two");
  await page.getByRole("link", { name: "Echo one" }).click();
  await see(page, ".assistant", "one");
  assert.equal(await page.locator(".user").count(), 1);

  const row = page.locator("#sessions li:has([aria-current=true])");
  await row.hover();
  await row.getByLabel("Rename").click();
  await page.keyboard.type("<b>Orders</b>");
  await page.keyboard.press("Enter");
  await see(page, "#title", "<b>Orders</b>");

  await row.getByLabel("Delete").click();
  await page.click("#question-yes");
  await gone(page, "#sessions li:nth-child(2)");
  await see(page, "#welcome");
  assert.deepEqual(await page.locator("#sessions a").allInnerTexts(), ["Echo two"]);
});

pageTest("a run goes on in its own chat while another is open", async (page) => {
  await send(page, "Tell a long story");
  await page.fill("#message", "half a thought");
  await press(page, "New chat");
  await see(page, "#welcome");
  await chat(page, "Echo elsewhere");
  assert.doesNotMatch(await page.innerText("#transcript"), /kettle/);
  await page.getByRole("link", { name: "Tell a long story" }).click();
  await see(page, ".assistant", "kettle");
  await see(page, "#stop");
  assert.equal(await page.inputValue("#message"), "half a thought");
});

pageTest("a second tab sees the run, and can approve it", async (page) => {
  await chat(page, "Echo hello");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await send(page, "Write a to b.md");
  await press(other, "Approve");
  await see(page, ".assistant", "I wrote");
  await gone(page, ".approval");
});

pageTest("a long chat shows its end, and the rest on request", async (page, server) => {
  for (let turn = 1; turn <= 35; turn++) {
    const data = { session_id: "long", message: `Echo turn${turn}` };
    await page.request.post(`${server.url}/chat`, { data });
  }
  await page.goto(`${server.url}/#long`);
  await see(page, ".assistant p", "turn35");
  assert.equal(await page.locator(".user").count(), 30);
  await press(page, "Show earlier messages");
  assert.equal(await page.locator(".user").first().innerText(), "Echo turn1");
  await gone(page, "#earlier");
});

pageTest("the address of a chat that has gone leads to a new one", async (page, server) => {
  await page.goto(`${server.url}/#nothing`);
  await see(page, ".toast", "not on this server");
  await see(page, "#welcome");
});

pageTest("pane widths and the theme are remembered", async (page) => {
  const width = async (/** @type {string} */ pane) =>
    (await page.locator(pane).boundingBox())?.width;
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.hover("#left-divider");
  await page.mouse.down();
  await page.mouse.move(300, 200);
  await page.mouse.up();
  await page.press("#right-divider", "ArrowLeft");
  await press(page, "Switch theme");
  await page.reload();
  assert.deepEqual([await width("#left"), await width("#right")], [300, 400]);
  assert.notEqual(await background(), light);
});

pageTest(
  "a narrow screen shows one pane at a time, and nothing overflows",
  async (page) => {
    await chat(page, "Show me a report");
    await see(page, ".diagram img");
    await gone(page, "#left");
    assert(await page.locator("#scroller").evaluate((node) => node.scrollWidth <= innerWidth));
    await press(page, "Files");
    await upload(page, "a.txt", "tea");
    await see(page, "#tree .file", "a.txt");
    await gone(page, "main");
    await press(page, "All chats");
    await page.click("#sessions a");
    await see(page, "#message");
  },
  { viewport: { width: 360, height: 700 } },
);

const write = callsThenFinish(["write_file", { path: "a.txt", content: "tea" }]);
pageTest(
  "Stop and Approve work with many tabs open",
  async (page, server) => {
    // Three tabs watch one answer that never ends.
    await send(page, "Story");
    for (let number = 0; number < 2; number++) {
      const tab = await page.context().newPage();
      await tab.goto(page.url());
      await see(tab, ".assistant", "Once upon");
    }

    // Five more wait for an approval, each in its own chat.
    const waiting = [];
    for (let number = 0; number < 5; number++) {
      const tab = await page.context().newPage();
      await tab.goto(server.url);
      await send(tab, "Go");
      await see(tab, ".approval");
      waiting.push(tab);
    }

    await press(waiting[4], "Approve");
    await see(waiting[4], ".assistant", "Finished.");
    await press(page, "Stop");
    await see(page, "#transcript > .note", "Stopped");
  },
  { script: (asked) => (asked.task === "Story" ? { say: "Once upon", hang: true } : write(asked)) },
);

pageTest("the focus is never dropped", async (page) => {
  const focused = () => page.evaluate(() => document.activeElement?.id);
  await page.getByRole("button", { name: "Write Order more" }).press("Enter");
  await see(page, ".approval button:not([aria-disabled])");
  assert.equal(await focused(), "message", "after a suggestion");
  await page.press(".approval .primary", "Enter");
  await see(page, ".assistant", "I wrote");
  assert.equal(await focused(), "message", "after Approve");

  await chat(page, "Fail");
  await page.press(".problem button", "Enter");
  await page.locator(".problem").nth(1).waitFor();
  assert.equal(await focused(), "message", "after Try again");

  await page.getByLabel("Rename").press("Enter");
  await page.keyboard.press("Escape");
  await see(page, "#sessions a:focus");
  await page.getByLabel("Delete").press("Enter");
  await see(page, "#question-yes:not([aria-disabled])");
  await page.press("#question-yes", "Enter");
  await gone(page, "#sessions li");
  assert.equal(await focused(), "new-session", "after Delete");
});

pageTest("a dark theme is in place before the page's modules have loaded", async (page) => {
  await press(page, "Switch theme");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await page.route("**/main.js", (route) => route.abort());
  await page.reload();
  assert.equal(await background(), dark);
  assert.notEqual(dark, "rgb(255, 255, 255)");
});

pageTest("a rename goes on while its chat moves to the top", async (page, server) => {
  for (const name of ["old", "middle", "new"]) {
    await page.request.post(`${server.url}/chat`, { data: { session_id: name, message: name } });
  }
  await see(page, "#sessions li:nth-child(3)", "old");
  await page.locator("#sessions li", { hasText: "old" }).getByLabel("Rename").press("Enter");
  await page.keyboard.type("Ord");
  await page.request.post(`${server.url}/chat`, { data: { session_id: "old", message: "Echo" } });
  await see(page, "#sessions li:first-child input");
  await page.keyboard.type("ers");
  await page.keyboard.press("Enter");
  await see(page, "#sessions a", "Orders");
  assert.deepEqual(await page.locator("#sessions .grow").allInnerTexts(), [
    "Orders",
    "new",
    "middle",
  ]);
});
