import assert from "node:assert/strict";
import { chat, clipboard, pageTest, see, seeImage, send } from "./harness.js";

pageTest("Chinese and line breaks read as they were written", async (page) => {
  await chat(page, "Echo **注意：**库存\n好的~ 谢谢~\n见https://tea.example/menu了解");
  await see(page, ".assistant p", "了解");
  assert.equal(await page.innerText(".assistant strong"), "注意：");
  assert.equal(await page.getAttribute(".assistant a", "href"), "https://tea.example/menu");
  const lines = ["注意：库存", "好的~ 谢谢~", "见https://tea.example/menu了解"];
  assert.equal(await page.innerText(".assistant p"), lines.join("\n"));
});

pageTest("a wide diagram scrolls, and a malformed one shows its source", async (page) => {
  const steps = ["Order", "Check stock", "Weigh the tea", "Pack", "Print label", "Ship", "Invoice"];
  const boxes = steps.map((step, index) => `s${index}[${step}]`).join("-->");
  const fenced = (/** @type {string} */ body) => `\`\`\`mermaid\nflowchart LR\n${body}\n\`\`\`\n`;
  await chat(page, `Echo ${fenced(boxes)}${fenced("A[Order --> ")}`);
  await seeImage(page, ".diagram img");
  const scale = await page.$eval("img[alt^=flowchart]", (image) => {
    return image instanceof HTMLImageElement && image.width / image.naturalWidth;
  });
  assert(Number(scale) > 0.8, `the diagram is at ${scale} of its size`);
  assert(await page.locator(".diagram").evaluate((box) => box.scrollWidth > box.clientWidth));
  await see(page, ".assistant .note", "was not drawn");
  await see(page, ".assistant pre:visible", "A[Order -->");
});

pageTest("Copy works while its block of code streams", async (page) => {
  await send(page, `Echo \`\`\`python\n${"tins = 1\n".repeat(1000)}\`\`\``);
  const copy = page.getByRole("button", { name: "Copy code" });
  await page.waitForFunction(
    () => (document.querySelector("pre")?.offsetHeight ?? 0) > innerHeight,
  );
  // As a hand does it: aim once, press, and release a moment later.
  const box = await copy.boundingBox();
  assert(box && box.y > 0, "the button has scrolled out of view");
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2, { delay: 300 });
  assert.match(await clipboard(page), /^tins = 1\n/);
  await see(page, "#stop");
});

pageTest("a Chinese table cell is not squeezed by a long one beside it", async (page) => {
  await chat(
    page,
    `Echo | 名称 | 说明 |\n|-|-|\n| 茉莉花茶 | ${"Sells well in May. ".repeat(30)} |`,
  );
  const lines = await page.locator(".assistant td", { hasText: "茉莉" }).evaluate((cell) => {
    const words = new Range();
    words.selectNodeContents(cell);
    return words.getClientRects().length;
  });
  assert.equal(lines, 1);
});
