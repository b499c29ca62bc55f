// Starts the real server and a real Chromium. Only the model is a stand-in.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @import {BrowserContextOptions, Page} from "playwright-core" */

const SUFFIX = process.platform === "win32" ? ".exe" : "";
const TARGET = process.env.CARGO_TARGET_DIR ?? path.join(import.meta.dirname, "../../../target");
const DEMO = path.resolve(TARGET, `debug/examples/demo-25${SUFFIX}`);

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const places = names.flatMap((name) => folders.map((folder) => path.join(folder, name + SUFFIX)));
  const found = process.env.CHROMIUM_PATH ?? places.find((place) => fs.existsSync(place));
  assert(found, "Install Chromium, or set CHROMIUM_PATH to it.");
  return found;
}

export class Server {
  data = fs.mkdtempSync(path.join(os.tmpdir(), "miniagent-e2e-"));
  url = "";

  /** Starting it again keeps its port and its data. */
  async start() {
    assert(fs.existsSync(DEMO), "First run: cargo build -p lesson-web-page --examples");
    const port = this.url ? new URL(this.url).port : "0";
    const env = { ...process.env, TMPDIR: this.data };
    this.process = spawn(DEMO, ["--port", port, "--data", this.data], { cwd: this.data, env });
    let log = "";
    for await (const line of createInterface(this.process.stderr)) {
      log += `${line}\n`;
      const url = line.match(/\[Open\].*(http:\S+)/)?.[1];
      if (!url) continue;
      this.url = url;
      this.process.stderr.resume();
      return;
    }
    assert.fail(`The server did not start:\n${log}`);
  }

  async kill() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }

  /**
   * Where a file of the page's open session is on disk.
   * @param {Page} page
   * @param {string} name
   */
  file(page, name) {
    return path.join(this.data, "workspaces", new URL(page.url()).hash.slice(1), name);
  }
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
after(() => browser.close());

/**
 * A test with a server and a page of its own. An uncaught error or a breach of the content security
 * policy fails it.
 * @param {string} name
 * @param {(page: Page, server: Server) => Promise<void>} body
 * @param {BrowserContextOptions} [options]
 */
export function pageTest(name, body, options) {
  test(name, async () => {
    const server = new Server();
    const context = await browser.newContext({
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    try {
      await server.start();
      const page = await context.newPage();
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on(
        "console",
        (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()),
      );
      await page.goto(server.url);
      await body(page, server);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      await server.kill();
      fs.rmSync(server.data, { recursive: true, force: true });
    }
  });
}

/**
 * Waits until this is on show.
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

/** @param {Page} page */
export function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}
