// The real server, as a process of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

/** @import {Page} from "playwright-core" */

export const TOP = path.join(import.meta.dirname, "../../..");
export const SUFFIX = process.platform === "win32" ? ".exe" : "";
const TARGET = process.env.CARGO_TARGET_DIR ?? path.join(TOP, "target");
const DEMO = path.resolve(TARGET, `debug/examples/demo-25${SUFFIX}`);

export class Server {
  data = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "miniagent-e2e-")));
  url = "";
  /** The address that it printed. Opening it signs a browser in. */
  link = "";
  program = [DEMO];
  folder = this.data;
  /** @type {string[]} */
  flags = [];
  /** @type {Record<string, string>} */
  settings = {};
  /** What it printed while it last started. */
  log = "";

  /** Starting it again keeps its port and its data. */
  async start() {
    assert(fs.existsSync(DEMO), "First run: cargo build -p lesson-web-page --examples");
    const port = this.url ? new URL(this.url).port : "0";
    const [program, ...words] = [...this.program, "--port", port, "--data", this.data];
    const env = { ...process.env, TMPDIR: this.data, ...this.settings };
    // In a group of its own, so that `kill` also reaches a server that cargo started.
    const options = { cwd: this.folder, env, detached: true };
    this.process = spawn(program, [...words, ...this.flags], options);

    this.log = "";
    for await (const line of createInterface(this.process.stderr)) {
      this.log += `${line}\n`;
      const link = line.match(/\[Open\].*(http:\S+)/)?.[1];
      if (!link) continue;
      this.link = link;
      this.url = new URL(link).origin;
      this.process.stderr.resume();
      return;
    }
    assert.fail(`The server did not start:\n${this.log}`);
  }

  /** @param {NodeJS.Signals} [signal] */
  async kill(signal = "SIGKILL") {
    const running = this.process;
    this.process = undefined;
    if (!running?.pid || running.exitCode !== null) return;
    if (process.platform === "win32") running.kill();
    else process.kill(-running.pid, signal);
    await once(running, "exit");
  }

  async remove() {
    await this.kill();
    fs.rmSync(this.data, { recursive: true, force: true });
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
