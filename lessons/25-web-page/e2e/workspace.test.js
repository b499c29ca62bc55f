import assert from "node:assert/strict";
import fs from "node:fs";
import { chat, clipboard, gone, pageTest, press, see, seeImage, upload } from "./harness.js";

pageTest(
  "an upload is listed and previewed, and never replaces a file unasked",
  async (page, server) => {
    const name = "茶 & #1 100%.MD";
    await upload(page, name, "\ufeff# Prices\r\n");
    await page.click("#tree .file");
    await see(page, "#preview h1", "Prices");
    await upload(page, name, "# Cancelled");
    await press(page, "Cancel");
    await gone(page, "#question");
    assert.match(fs.readFileSync(server.file(page, name), "utf8"), /Prices/);
    await upload(page, name, "# Replaced");
    await press(page, "Replace");
    await see(page, "#preview h1", "Replaced");
  },
);

pageTest("a long file loads in parts, is copied whole and fills the screen", async (page) => {
  const code = Array.from({ length: 700 }, (_, line) => `tins = ${line + 1}\n`).join("");
  await upload(page, "stock.py", code);
  await page.click("#tree .file");
  await see(page, "#preview .s-numeric", "500");
  assert.doesNotMatch(await page.innerText("#preview pre"), /501/);
  await press(page, "Copy file");
  await see(page, "#preview-copy:has([href='#i-check'])");
  assert.equal(await clipboard(page), code);
  await page.click("#preview-more");
  await see(page, "#preview .s-numeric", "700");
  assert.equal(await page.textContent("#preview pre"), code);
  await gone(page, "#preview-more");
  await press(page, "Full screen");
  assert.equal((await page.locator("#preview").boundingBox())?.width, page.viewportSize()?.width);
  await page.keyboard.press("Escape");
  await see(page, "#files #preview");
});

pageTest(
  "the tree notices outside changes, and links and images lead to files",
  async (page, server) => {
    await chat(page, "Echo See [the menu](shop/menu.md).");
    fs.mkdirSync(server.file(page, "shop"));
    fs.writeFileSync(server.file(page, "shop/menu.md"), "![a tin](../our%20tin.png)");
    fs.writeFileSync(server.file(page, "our tin.png"), await page.locator("#theme").screenshot());
    await page.getByRole("button", { name: "our tin.png" }).click();
    await seeImage(page, "#preview-body > img");
    await page.getByRole("link", { name: "the menu", exact: true }).click();
    await seeImage(page, "#preview .markdown img");
    await see(page, "#tree details .file", "menu.md");
    fs.rmSync(server.file(page, "shop"), { recursive: true });
    await gone(page, "#tree details");
    await see(page, "#preview .empty");
  },
);

pageTest("a big folder is listed in parts", async (page, server) => {
  await chat(page, "Echo hello");
  for (let number = 0; number < 230; number++)
    fs.writeFileSync(server.file(page, `${number}.txt`), "");
  await press(page, "Show more files");
  await see(page, "#file-count", "230 items");
});

pageTest("what cannot be uploaded or previewed says why", async (page) => {
  await upload(page, ".env", "KEY=1");
  await see(page, ".toast", /\.env was not uploaded.*dot-file/);
  await upload(page, "huge.bin", Buffer.alloc(26 * 1024 * 1024));
  await see(page, ".toast", "25 MiB");
  await upload(page, "book.xlsx", Buffer.from([80, 75, 0, 255]));
  await page.click("#tree .file");
  await see(page, "#preview", "no preview");
  const download = page.waitForEvent("download");
  await page.click("#preview-download");
  assert.equal((await download).suggestedFilename(), "book.xlsx");
});

pageTest("dropped files are uploaded, and a dropped folder is refused", async (page, server) => {
  const browser = await page.context().newCDPSession(page);
  /** @param {string} path */
  const drop = async (path) => {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await browser.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
    }
  };
  await see(page, "#suggestions button");
  fs.writeFileSync(`${server.data}/orders.csv`, "sencha,4\n");
  await drop(`${server.data}/orders.csv`);
  await see(page, "#tree .file", "orders.csv");
  assert.equal(fs.readFileSync(server.file(page, "orders.csv"), "utf8"), "sencha,4\n");
  await drop(server.data);
  await see(page, ".toast", "A folder cannot be uploaded");
});
