// "Remote" here is a second server on loopback, which notes every request that reaches it.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { after, test } from "node:test";
import { chat, pageTest, press, see, seeImage, upload } from "./harness.js";

/** @type {(string | undefined)[]} */
const reached = [];
const spy = http.createServer((request, response) => {
  reached.push(request.url);
  response.end();
});
await once(spy.listen(0, "127.0.0.1"), "listening");
after(() => spy.close());
test.beforeEach(() => void reached.splice(0));

const host = `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (spy.address()).port}`;
const hostile = fs
  .readFileSync(new URL("hostile.md", import.meta.url), "utf8")
  .replaceAll("spy.example", host);

/** @param {import("playwright-core").Page} page @param {import("./server.js").Server} server */
async function showHostileTextEverywhere(page, server) {
  const ownApi = `[seven](${server.url}/chat/stream?session_id=hijacked&message=Fail)`;
  await chat(page, `Echo ${ownApi}\n\n${hostile}`);
  await see(page, ".assistant > p", "The end.");
  await seeImage(page, ".diagram img");
  await see(page, ".assistant .blocked", "plain");
  await see(page, ".assistant .literal", "<script>window.ran = true</script>");
  const link = (/** @type {string} */ name) =>
    page.locator(".assistant a", { hasText: new RegExp(`^${name}$`) });
  for (const name of ["one", "two", "three", "four", "six"]) {
    await see(page, ".assistant p", `[${name}](`);
    assert.equal(await link(name).count(), 0, name);
  }
  assert.equal(await link("seven").getAttribute("href"), null);

  await upload(page, "page.md", hostile);
  await page.click("#tree .file");
  await see(page, "#preview .markdown > p", "The end.");
  await chat(page, "Read page.md");
  await page.click(".tool summary");
  await see(page, ".tool pre", "<script>");

  const script = `<script>top.ran = true; fetch("http://${host}/script")</script>`;
  const image = `<image href="http://${host}/inside.png" width="9" height="9"/>`;
  await upload(
    page,
    "logo.svg",
    `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${script}${image}</svg>`,
  );
  await page.getByRole("button", { name: "logo.svg" }).click();
  await seeImage(page, "#preview-body > img");
  await upload(page, "<img src=x onerror=ran=1>.html", script);
  await page.getByRole("button", { name: "onerror=ran=1" }).click();
  await see(page, "#preview pre", "top.ran");
  await press(page, "Full screen");

  assert.equal(await page.evaluate("window.ran"), undefined);
  assert.deepEqual(reached, []);
  assert.equal((await page.request.get(`${server.url}/sessions/hijacked/messages`)).status(), 404);
}

pageTest(
  "text from a model, a tool or a file runs nothing and loads nothing",
  showHostileTextEverywhere,
);

pageTest("the same holds with the policy turned off", showHostileTextEverywhere, {
  bypassCSP: true,
});

pageTest("the policy holds even if the renderer does not", async (page) => {
  const html = `<p>broken <img src="http://${host}/a.png" onerror="window.ran = true"></p>`;
  await page.route("**/render", (route) => route.fulfill({ json: { html: Array(20).fill(html) } }));
  page.removeAllListeners("console"); // here the policy is meant to complain
  const refusal = page.waitForEvent("console", (line) => /inline event handler/.test(line.text()));
  await chat(page, "Echo hello");
  await refusal;
  assert.equal(await page.evaluate("window.ran"), undefined);
  assert.deepEqual(reached, []);
});

pageTest(
  "with neither wall the spy is reached, so these tests can fail",
  async (page) => {
    const html = `<p>broken <img src="http://${host}/a.png" onerror="window.ran = true"></p>`;
    await page.route("**/render", (route) =>
      route.fulfill({ json: { html: Array(20).fill(html) } }),
    );
    await chat(page, "Echo hello");
    await page.waitForFunction("window.ran");
    assert(reached.includes("/a.png"));
  },
  { bypassCSP: true },
);
