import assert from "node:assert/strict";
import fs from "node:fs";
import {
  chat,
  clipboard,
  gone,
  isInSight,
  pageTest,
  press,
  see,
  seeImage,
  upload,
} from "./harness.js";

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
  const line = (/** @type {number} */ number) => `tins = ${number} # ${"tea ".repeat(25)}\n`;
  const code = Array.from({ length: 700 }, (_, index) => line(index + 1)).join("");
  await upload(page, "stock.py", code);
  await page.click("#tree .file");
  await see(page, "#preview .s-numeric", "500");
  assert.doesNotMatch(await page.innerText("#preview pre"), /700/);
  await press(page, "Copy file");
  await see(page, "#preview-copy:has([href='#i-check'])");
  assert.equal(await clipboard(page), code);
  await page.locator("#preview-more").scrollIntoViewIfNeeded();
  const place = () => page.locator("#preview-scroll").evaluate((node) => node.scrollTop);
  const before = await place();
  const asked = page.waitForRequest("**/workspace/page*");
  await page.click("#preview-more");
  assert.doesNotMatch((await asked).url(), /start=0/);
  await see(page, "#preview .s-numeric", "700");
  assert.equal((await page.locator("#preview pre").allTextContents()).join(""), code);
  assert.equal(await place(), before);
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

  // The tree has the whole pane until a preview needs some of it.
  const height = async () => (await page.locator("#tree").boundingBox())?.height ?? 0;
  const alone = await height();
  await page.click("#tree .file");
  await see(page, "#preview .empty");
  assert((await height()) < alone / 2);
});

pageTest("what cannot be uploaded or previewed says why", async (page) => {
  await upload(page, ".env", "KEY=1");
  await see(page, ".toast", /\.env was not uploaded.*secrets/);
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

pageTest("an upload shows its progress, and a message waits for it", async (page) => {
  await chat(page, "Echo hello");
  const held = new Promise((resolve) => page.route("**/workspace/raw*", resolve));
  await upload(page, "orders.csv", "sencha,4");
  await see(page, "#uploads li:has(progress)", "uploading");
  await page.fill("#message", "Read orders.csv");
  await page.keyboard.press("Enter");
  await see(page, "#held");
  assert.equal(await page.locator(".user").count(), 1);

  await (await held).continue();
  await see(page, "#uploads li", "uploaded");
  await see(page, ".assistant", "sencha,4");
  assert.equal(await page.inputValue("#message"), "");
});

pageTest("a preview stays fresh while its folder is closed", async (page, server) => {
  await chat(page, "Echo See [it](shop/menu.txt).");
  fs.mkdirSync(server.file(page, "shop"));
  fs.writeFileSync(server.file(page, "shop/menu.txt"), "old");
  await page.getByRole("link", { name: "it", exact: true }).click();
  await see(page, "#preview pre", "old");
  await page.click("#tree details[open] summary");
  await gone(page, "#tree .file");
  fs.writeFileSync(server.file(page, "shop/menu.txt"), "new tea ".repeat(200));
  await see(page, "#preview pre", "new tea");
  const wraps = page
    .locator("#preview-scroll")
    .evaluate((box) => box.scrollWidth <= box.clientWidth);
  assert(await wraps);

  fs.rmSync(server.file(page, "shop/menu.txt"));
  await press(page, "Download");
  await see(page, ".toast", /menu\.txt was not downloaded: there is no/);
});

// Each block crosses the end of the first 64 KiB.
for (const [kind, block, selector, number] of /** @type {const} */ ([
  ["code", `\`\`\`\`\n${"# code\n\n```\n\n".repeat(300)}\`\`\`\``, "pre", 1],
  ["loose list", "1. tea\n\n   more\n\n".repeat(300), "ol", 1],
  ["table longer than a page", `| a |\n|-|\n${`| ${"tea ".repeat(20)}|\n`.repeat(900)}`, "td", 900],
])) {
  pageTest(`a long Markdown file is not cut inside a ${kind}`, async (page) => {
    await upload(page, "long.md", `${"Tea is good.\n\n".repeat(4600)}${block}\n\n# End\n`);
    await page.click("#tree .file");
    await see(page, "#preview-more");
    for (let pages = 2; await page.isVisible("#preview-more"); pages++) {
      await page.click("#preview-more");
      await page.locator(`#preview article:nth-child(${pages})`).waitFor({ state: "attached" });
    }
    await see(page, "#preview h1", "End");
    await gone(page, "#preview .plain");
    assert.equal(await page.locator("#preview h1").count(), 1);
    assert.equal(await page.locator("#preview article > p").count(), 4600);
    assert.equal(await page.locator(`#preview ${selector}`).count(), number);
  });
}

pageTest("the keyboard moves through the tree, and closes a preview", async (page, server) => {
  await chat(page, "Echo hello");
  fs.mkdirSync(server.file(page, "may"));
  for (const name of ["f10.txt", "f2.txt", "may/a.txt"]) {
    fs.writeFileSync(server.file(page, name), name);
  }
  await see(page, "#file-count", "3 items");
  await page.focus("#upload");
  for (const [key, wanted] of [
    ["Tab", "may"],
    ["ArrowDown", "f2.txt"],
    ["End", "f10.txt"],
    ["Home", "may"],
    ["ArrowRight", "may"],
    ["ArrowRight", "a.txt"],
    ["ArrowLeft", "may"],
    ["ArrowLeft", "may"],
    ["ArrowDown", "f2.txt"],
  ]) {
    await page.keyboard.press(key);
    if (key === "ArrowRight") await see(page, "#tree details .file");
    assert.equal(await page.textContent("#tree :focus .grow"), wanted, key);
  }
  await page.keyboard.press("Enter");
  await see(page, "#preview pre", "f2.txt");
  await page.focus("#preview-copy");
  await page.keyboard.press("Escape");
  await gone(page, "#preview");
  await see(page, "#tree :focus", "f2.txt");
});

/** @param {number} width */
function blackSquare(width) {
  const size = `width="${width}" height="${width}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect width="9" height="9"/></svg>`;
}

pageTest(
  "an image follows its file wherever it is shown, and is visible in the dark",
  async (page, server) => {
    await upload(page, "chart.svg", blackSquare(20));
    await upload(page, "report.md", "![chart](chart.svg)");
    await chat(page, "Echo ![chart](chart.svg)");
    let width = 20;
    for (const name of ["report.md", "chart.svg"]) {
      await page.click(`[data-path="${name}"]`);
      await seeImage(page, "#preview-body img");
      fs.writeFileSync(server.file(page, "chart.svg"), blackSquare((width += 10)));
      const images = page.locator(".assistant img, #preview-body img");
      await page.waitForFunction((width) => {
        const fresh = [...document.images].filter((image) => image.naturalWidth === width);
        return fresh.length === 2;
      }, width);
      for (const image of await images.all()) {
        const behind = await image.evaluate((node) => getComputedStyle(node).backgroundImage);
        assert.match(behind, /rgb\(242, 242, 242\)/);
      }
    }
  },
  { colorScheme: "dark" },
);

pageTest("a bad byte is marked, and the rest of the text is shown", async (page) => {
  await upload(page, "menu.txt", Buffer.from("caf\xe9 au lait", "latin1"));
  await upload(page, "other.txt", "tea");
  await page.click('[data-path="menu.txt"]');
  await see(page, "#preview pre", "caf\ufffd au lait");
  await see(page, "#preview-damaged");
  await page.click('[data-path="other.txt"]');
  await see(page, "#preview pre", "tea");
  await gone(page, "#preview-damaged");
});

pageTest("an error is shown in front of the full-screen preview", async (page, server) => {
  await upload(page, "a.txt", "tea");
  await page.click("#tree .file");
  await press(page, "Full screen");
  await server.kill();
  await press(page, "Download");
  await see(page, ".toast", "was not downloaded");
  assert(await isInSight(page, ".toast"));
  await page.keyboard.press("Escape");
  await see(page, "#files #preview");
  assert(await isInSight(page, ".toast"));
});

pageTest(
  "a phone shows an upload's progress, and a reload asks first and names what it lost",
  async (page) => {
    await page.route("**/workspace/raw*", () => {});
    await press(page, "Files");
    await upload(page, "orders.csv", "sencha,4");
    await upload(page, "stock.csv", "oolong,2");
    await see(page, "#uploads li:has(progress)", "stock.csv");
    await press(page, "Chat");
    await see(page, "#uploads li:has(progress)", "uploading");

    const asked = page.waitForEvent("dialog").then((question) => question.accept());
    await Promise.all([asked, page.reload()]);
    await see(page, ".toast", "Upload them again: orders.csv, stock.csv");
    await page.reload();
    await see(page, "#model", "Stand-in");
    assert.equal(await page.locator(".toast").count(), 0);
  },
  { viewport: { width: 360, height: 700 } },
);
