// Each test gets the real server and a real browser. Only the model is a stand-in or a script.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "./browser.js";
import { Model } from "./model.js";
import { Server } from "./server.js";

/**
 * @import {BrowserContextOptions, Page} from "playwright-core"
 * @import {Script} from "./model.js"
 * @typedef {BrowserContextOptions & {script?: Script, settings?: Record<string, string>,
 *   flags?: string[]}} Setup with no `script`, the server's own stand-in plays the model
 */

const browser = await launch();
after(() => browser.close());

/**
 * A test with a server and a page of its own. An uncaught error or a breach of the content security
 * policy fails it.
 * @param {string} name
 * @param {(page: Page, server: Server, model: Model) => Promise<void>} body
 * @param {Setup} [setup]
 */
export function pageTest(name, body, { script, settings, flags = [], ...options } = {}) {
  test(name, async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ permissions, ...options });
    const model = new Model(script ?? (() => ({ status: 400 })));
    await model.start();
    const server = new Server();
    server.flags = script ? ["--live", ...flags] : flags;
    server.settings = { ...settingsFor(model), ...settings };
    try {
      await server.start();
      const page = await context.newPage();
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => {
        if (/Content.Security|Trusted/.test(line.text())) faults.push(line.text());
      });
      await page.goto(server.link);
      await body(page, server, model);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      await server.remove();
      model.stop();
    }
  });
}

/**
 * Every address leads to the scripted model, whatever the environment says.
 * @param {Model} model
 */
function settingsFor({ url }) {
  return {
    LLM_MODE: "local",
    LLM_MODEL: "scripted",
    LLM_LOCAL_URL: url,
    SEARCH_URL: url,
    WEB_SCOPE: "listed",
    CONTEXT_TOKENS: "100000",
    API_TOKEN: "",
  };
}

/**
 * Waits until this is shown.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} [hasText]
 */
export function see(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/** @param {Page} page @param {string} selector */
export function gone(page, selector) {
  return page.locator(selector).first().waitFor({ state: "hidden" });
}

/** @param {Page} page @param {string} name */
export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).last().click();
}

/**
 * Sends a message, and waits until its run has begun.
 * @param {Page} page
 * @param {string} message
 */
export async function send(page, message) {
  await see(page, "#send");
  const before = await page.locator(".user").count();
  await page.fill("#message", message);
  await page.press("#message", "Enter");
  await page.locator(".user").nth(before).waitFor();
}

/**
 * Sends a message, and waits until its run has ended.
 * @param {Page} page
 * @param {string} message
 */
export async function chat(page, message) {
  await send(page, message);
  await see(page, "#send");
}

/**
 * The state of each call in the transcript, once it is as expected.
 * @param {Page} page
 * @param {string[]} states
 */
export async function seeStates(page, states) {
  const shown = page.locator("#transcript .tool .state");
  for (const [index, state] of states.entries()) {
    await shown
      .nth(index)
      .and(page.getByText(state, { exact: true }))
      .waitFor();
  }
  assert.deepEqual(await shown.allTextContents(), states);
}

/**
 * Checks that the transcript is the same after a switch of chats, a reload and a server restart.
 * @param {Page} page
 * @param {Server} server
 */
export async function assertKept(page, server) {
  const transcript = async () => {
    await see(page, "#send");
    await page.locator("#transcript .ending").first().waitFor({ state: "attached" });
    await gone(page, "#transcript .plain");
    return page.locator("#transcript").evaluate((node) => node.getHTML());
  };
  const before = await transcript();

  await press(page, "New chat");
  await see(page, "#welcome");
  await page.goBack();
  assert.equal(await transcript(), before, "after a switch");

  await page.reload();
  assert.equal(await transcript(), before, "after a reload");

  await server.kill();
  await server.start();
  await page.reload();
  assert.equal(await transcript(), before, "after a restart");
}

/** @param {Page} page @param {string} name @param {string | Buffer} content */
export function upload(page, name, content) {
  return page.setInputFiles("#chooser", {
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  });
}

/**
 * Waits until an image has been fetched and decoded.
 * @param {Page} page
 * @param {string} selector
 */
export function seeImage(page, selector) {
  const loaded = (/** @type {string} */ css) =>
    document.querySelector(/** @type {"img"} */ (css))?.naturalWidth;
  return page.waitForFunction(loaded, selector);
}

/**
 * Whether a click in the middle of this would reach it, with no scrolling.
 * @param {Page} page
 * @param {string} selector
 */
export function isInSight(page, selector) {
  return page.locator(selector).evaluate((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/** @param {Page} page */
export function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}
