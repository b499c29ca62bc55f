// What was on the screen is there after a switch of chats, a reload and a restart of the server.

import assert from "node:assert/strict";
import fs from "node:fs";
import { assertKept, chat, pageTest, press, see, seeStates, send } from "./harness.js";
import { callsThenFinish, withSubagent } from "./model.js";

pageTest(
  "a stopped answer is kept, and the chat goes on with a model that demands alternating roles",
  async (page, server, model) => {
    await send(page, "Story");
    await see(page, ".assistant", "Once upon");
    await page.keyboard.press("Escape");
    await see(page, "#transcript > .note", "Stopped");
    await assertKept(page, server);
    await chat(page, "Hello");
    await see(page, ".assistant", "Hi.");
    const said = model.requests.at(-1)?.find(({ role }) => role === "assistant");
    assert.match(said?.content ?? "", /^Once upon/);
  },
  { script: ({ last }) => (last === "Story" ? { say: "Once upon", hang: true } : { say: "Hi." }) },
);

pageTest("the cards of a run that was stopped at an approval are kept", async (page, server) => {
  await send(page, "Write a to refused.md");
  await press(page, "Refuse");
  await send(page, "Write a to stopped.md");
  await see(page, ".approval");
  await page.keyboard.press("Escape");
  await seeStates(page, ["refused", "not run"]);
  await assertKept(page, server);
});

for (const signal of /** @type {const} */ (["SIGTERM", "SIGKILL"])) {
  pageTest(
    `a write that ran before ${signal} is still shown`,
    async (page, server) => {
      await send(page, "Go");
      await seeStates(page, ["done", "running", "queued"]);
      await server.kill(signal);
      await server.start();
      await seeStates(page, ["done", "stopped", "not run"]);
      await see(page, "#transcript", /the server (closed|ended)/);
      assert.deepEqual(fs.readdirSync(server.file(page, "")), ["a.txt"]);
      await assertKept(page, server);
    },
    {
      flags: ["--yes"],
      script: callsThenFinish(
        ["write_file", { path: "a.txt", content: "a" }],
        ["exec", { command: "sleep 50" }],
        ["write_file", { path: "b.txt", content: "b" }],
      ),
    },
  );
}

pageTest(
  "an error is kept, Try again stores no second question, and the chat goes on",
  async (page, server, model) => {
    await chat(page, "First");
    await see(page, ".problem", "the kettle is broken");
    await assertKept(page, server);
    await press(page, "Try again");
    await page.locator(".problem").nth(1).waitFor();
    assert.equal(model.requests.at(-1)?.filter(({ role }) => role === "user").length, 1);

    model.script = () => ({ say: "Half an", cutShort: true });
    await chat(page, "Second");
    await see(page, ".problem", "cut short");
    await see(page, ".assistant", "Half an");
    await see(page, ".ending", "110 tokens");
    assert.equal(await page.locator(".problem button").count(), 1, "only the last can be tried");
    assert.deepEqual(await page.locator(".user").allInnerTexts(), ["First", "Second"]);
    await assertKept(page, server);
  },
  { script: () => ({ status: 400, say: "the kettle is broken" }) },
);

pageTest(
  "a plan is the agent's, and not the user's words",
  async (page, server) => {
    await chat(page, "Make tea");
    await see(page, ".plan li", "Boil water");
    assert.equal(await page.innerText(".user"), "Make tea");
    await see(page, "#tokens", "220 tokens");
    await assertKept(page, server);
  },
  {
    settings: { USE_PLANNER: "true" },
    script: ({ hasTools }) => ({ say: hasTools ? "Done." : "1. Boil water\n2. Pour" }),
  },
);

pageTest(
  "a subagent's result that Stop held back appears when the agent gets it",
  async (page, server, model) => {
    const usual = model.script;
    model.script = (asked) => (asked.isResult ? { say: "Wait", hang: true } : usual(asked));
    await send(page, "Go");
    await page.locator("#subagent-counts", { hasText: "1 done" }).waitFor({ state: "attached" });
    await see(page, ".assistant", "Wait");
    await page.keyboard.press("Escape");
    await chat(page, "And?");
    await see(page, ".results");
    await assertKept(page, server);
  },
  { script: withSubagent(() => ({ say: "12 tins" })) },
);

pageTest("a draft outlives a reload, and stays in its own chat", async (page, server) => {
  await page.fill("#message", "for a new chat");
  await page.reload();
  assert.equal(await page.inputValue("#message"), "for a new chat");
  await chat(page, "Echo one");
  await press(page, "New chat");
  await see(page, "#welcome");
  assert.equal(await page.inputValue("#message"), "");
  await chat(page, "Echo two");

  // This message fails only after another chat has been opened.
  const held = new Promise((resolve) => page.route("**/chat/stream", resolve));
  await page.fill("#message", "for two");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Echo one" }).click();
  await see(page, ".assistant", "one");
  await (await held).abort();
  await see(page, ".toast", "cannot be reached");
  assert.equal(await page.inputValue("#message"), "");
  await page.goto(server.url);
  await page.getByRole("link", { name: "Echo two" }).click();
  await see(page, ".assistant", "two");
  assert.equal(await page.inputValue("#message"), "for two");
});

pageTest("the message box takes no words until it can keep them", async (page) => {
  const held = new Promise((resolve) => page.route("**/main.js", resolve));
  await page.reload({ waitUntil: "commit" });
  assert(!(await page.isEditable("#message")));
  await (await held).continue();
  await chat(page, "Echo kept");
  await see(page, ".assistant", "kept");
});

pageTest(
  "a server that comes back with other data says where the chats are",
  async (page, server) => {
    await chat(page, "Echo one");
    await server.kill();
    server.flags = ["--data", `${server.data}/other`];
    await server.start();
    await see(page, "#moved", `Your earlier chats are safe in ${server.data}.`);

    // Signing in from another tab also signs this one in.
    await (await page.context().newPage()).goto(server.link);
    await see(page, "#moved", "another data folder");
    await see(page, "#moved", `Your earlier chats are safe in ${server.data}.`);
  },
);

pageTest("two tabs keep their own drafts, and a closed tab's is not lost", async (page) => {
  await chat(page, "Echo hello");
  const openTab = async () => {
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await see(tab, ".assistant");
    return tab;
  };
  const other = await openTab();
  await other.fill("#message", "from the other tab");
  await page.fill("#message", "from this tab");
  await other.reload();
  assert.equal(await other.inputValue("#message"), "from the other tab");

  await other.close();
  await chat(page, "Echo sent");
  await page.reload();
  assert.equal(await page.inputValue("#message"), "");
  assert.equal(await (await openTab()).inputValue("#message"), "from the other tab");
});

pageTest(
  "an answer that a crash cut short is rendered when the server is back",
  async (page, server) => {
    // The server dies between sending the words and rendering them.
    const asked = new Promise((resolve) => page.route("**/render", resolve, { times: 1 }));
    await send(page, "Story");
    const request = await asked;
    await server.kill();
    await request.abort();
    await see(page, "#offline");
    await server.start();
    await see(page, ".problem");
    await see(page, ".assistant strong", "Once");
  },
  { script: () => ({ say: "**Once** upon", hang: true }) },
);

pageTest(
  "Try again after a crash does not run a finished command again",
  async (page, server, model) => {
    await send(page, "Go");
    await seeStates(page, ["done", "running"]);
    await server.kill();
    await server.start();
    await press(page, "Try again");
    await see(page, ".assistant", "Finished.");
    assert.equal(model.requests.length, 2);
    assert.equal(fs.readFileSync(server.file(page, "paid.txt"), "utf8").trim(), "paid");
  },
  {
    flags: ["--yes"],
    script: callsThenFinish(
      ["exec", { command: "echo paid >> paid.txt" }],
      ["exec", { command: "sleep 50" }],
    ),
  },
);
