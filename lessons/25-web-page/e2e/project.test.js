// `--workspace DIR`: chats that work in the user's own folder.

import assert from "node:assert/strict";
import fs from "node:fs";
import { chat, gone, pageTest, press, see, send, upload } from "./harness.js";
import { callsThenFinish } from "./model.js";

/**
 * Starts the server again in a new project folder, and returns that folder.
 * @param {import("playwright-core").Page} page
 * @param {import("./server.js").Server} server
 */
async function openProject(page, server) {
  const project = `${server.data}/my project`;
  fs.mkdirSync(project);
  await server.kill();
  server.flags = [...server.flags, "--workspace", project];
  await server.start();
  await page.reload();
  return project;
}

pageTest(
  "a chat works in the folder, and deleting the chat leaves the files",
  async (page, server) => {
    const project = await openProject(page, server);
    await chat(page, "Write tea to a.txt");
    await see(page, "#folder", project);
    await see(page, "#tree .file", "a.txt");

    await page.getByLabel("Delete").press("Enter");
    await page.click("#question-yes");
    await gone(page, "#sessions li");
    assert.equal(fs.readFileSync(`${project}/a.txt`, "utf8"), "tea");
    await server.kill();
    await see(page, "#offline code", `--yes --workspace '${project}'`);
  },
  { flags: ["--yes"] },
);

pageTest("a new chat names its folder, and does not call it empty", async (page, server) => {
  await see(page, "#no-files", "No files yet");
  const project = await openProject(page, server);
  await see(page, "#next-folder", project);
  await gone(page, "#no-files");

  await chat(page, "Echo hello");
  await see(page, "#folder", project);
  await gone(page, "#next-folder");
});

pageTest(
  "a chat remembers its folder, and the model gets the folder's AGENTS.md",
  async (page, server, model) => {
    const project = await openProject(page, server);
    fs.writeFileSync(`${project}/AGENTS.md`, "Prices are in yuan.");
    await chat(page, "Hello");
    await server.kill();
    server.flags = ["--live"];
    await server.start();
    await page.reload();

    await see(page, "#tree .file", "AGENTS.md");
    await chat(page, "Hello again");
    const prompt = model.requests[1][0].content ?? "";
    assert(prompt.includes("Prices are in yuan.") && prompt.includes(project), prompt);
  },
  { script: () => ({ say: "Hi." }) },
);

pageTest(
  "the tree has the dot-files that the agent may open, and no others",
  async (page, server) => {
    const project = await openProject(page, server);
    fs.mkdirSync(`${project}/.git`);
    fs.writeFileSync(`${project}/.env`, "KEY=1");
    await send(page, "Go");
    await press(page, "Approve");
    await page.getByRole("button", { name: ".gitignore" }).click();
    await see(page, "#preview pre", "target/");
    assert.deepEqual(await page.locator("#tree .grow").allTextContents(), [".gitignore"]);
  },
  { script: callsThenFinish(["write_file", { path: ".gitignore", content: "target/\n" }]) },
);

pageTest("an upload that replaces a script leaves it executable", async (page, server) => {
  const script = `${await openProject(page, server)}/build.sh`;
  fs.writeFileSync(script, "old", { mode: 0o755 });
  const { mode } = fs.statSync(script);
  await upload(page, "build.sh", "new");
  await press(page, "Replace");
  await see(page, "#uploads li", "uploaded");
  assert.equal(fs.readFileSync(script, "utf8"), "new");
  assert.equal(fs.statSync(script).mode, mode);
});

pageTest("a folder that has moved is named, and is not shown as empty", async (page, server) => {
  const project = await openProject(page, server);
  await upload(page, "a.txt", "tea");
  await see(page, "#tree .file");
  fs.renameSync(project, `${project} 2`);
  await see(page, "#no-files", project);
  await gone(page, "#tree .file");
  fs.renameSync(`${project} 2`, project);
  await see(page, "#tree .file", "a.txt");
});

pageTest(
  "FILE_BASE_DIR gets a warning, unless --workspace is given",
  async (page, server) => {
    assert.match(server.log, /FILE_BASE_DIR.*--workspace shop/);
    await openProject(page, server);
    assert.doesNotMatch(server.log, /FILE_BASE_DIR/);
  },
  { settings: { FILE_BASE_DIR: "shop" } },
);
