// The one place where a string becomes HTML, and only a string from the server's /render.

import { hasCode, json, pause } from "./api.js";
import { copyButton, element } from "./dom.js";
import { showImage } from "./images.js";

/**
 * `language` makes it code, and not Markdown. `document` says that it is a file, and not a reply.
 * File names in it are relative to `folder`.
 * @typedef {{text: string, session: string, language?: string, document?: boolean,
 *   folder?: string}} Source
 */

/** A request may be 1 MiB, and a character can take several bytes. */
const BATCH = { items: 20, characters: 150_000 };

const RETRY_MS = 1000;
const LONGEST_CLICK_MS = 1000;
/** A wide diagram shrinks to this share of its size, and then scrolls. */
const SMALLEST_DIAGRAM = 0.85;

/** The content security policy refuses `innerHTML` to any string that has not been through this. */
const policy = Reflect.get(window, "trustedTypes")?.createPolicy("rendered", {
  createHTML: String,
});

/**
 * Only the newest text of each element waits, so a fast model cannot overload the server.
 * @type {Map<HTMLElement, Source>}
 */
const waiting = new Map();
/**
 * Each block's HTML as the server sent it.
 * @type {WeakMap<Element, string>}
 */
const originals = new WeakMap();
let sending = false;
/** Diagrams can take seconds, so they wait in a queue of their own. */
let diagrams = Promise.resolve();

/**
 * Nothing is redrawn while the pointer is down. A click needs its button to stay where it is.
 * @type {Promise<unknown>}
 */
let clickEnded = Promise.resolve();
addEventListener("pointerdown", () => {
  const released = new Promise((resolve) => addEventListener("click", resolve, { once: true }));
  clickEnded = Promise.race([released, pause(LONGEST_CLICK_MS)]);
});

/**
 * Shows `source` in `target`: as plain text at first, and then rendered.
 * @param {HTMLElement} target
 * @param {Source} source
 */
export function render(target, source) {
  if (target.childElementCount === 0) showPlain(target, source.text);
  waiting.set(target, source);
  if (!sending) void send();
}

/** The newest first, since those are in view. A long text goes alone. */
function takeBatch() {
  const batch = [];
  let characters = 0;
  for (const entry of [...waiting].slice(-BATCH.items).reverse()) {
    const [target, { text }] = entry;
    characters += text.length;
    if (batch.length > 0 && characters > BATCH.characters) break;
    waiting.delete(target);
    batch.push(entry);
  }
  return batch;
}

async function send() {
  sending = true;
  await Promise.resolve(); // lets the rest of a history join this batch
  while (waiting.size > 0) {
    const began = performance.now();
    const batch = takeBatch();
    const items = batch.map(([, { text, language, document }]) => ({ text, language, document }));
    const html = await fetchHtml(items);
    await clickEnded;
    for (const [index, [target, source]] of batch.entries()) {
      if (html) showHtml(target, html[index], source);
      else showPlain(target, source.text);
    }
    // Resting as long as the work took leaves time for a model on the same computer.
    const rest = Math.min(Math.max(performance.now() - began, 40), 500);
    await pause(rest);
  }
  sending = false;
}

/**
 * Waits for a server that is away. Gives nothing if the server refuses, as it does a huge text.
 * @param {object[]} items
 * @returns {Promise<string[] | undefined>}
 */
async function fetchHtml(items) {
  for (;;) {
    try {
      return (await json("POST", "/render", { items })).html;
    } catch (error) {
      if (!hasCode(error, "UNREACHABLE") && !hasCode(error, "TOKEN_REQUIRED")) return undefined;
      await pause(RETRY_MS);
    }
  }
}

/** @param {HTMLElement} target @param {string} text */
function showPlain(target, text) {
  target.classList.add("markdown", "plain");
  target.textContent = text;
}

/** @param {HTMLElement} target @param {string} html @param {Source} source */
function showHtml(target, html, source) {
  if (target.classList.contains("plain")) target.replaceChildren();
  target.classList.remove("plain");
  const old = [...target.children];
  const fresh = parse(html);
  for (const [index, block] of fresh.entries()) {
    // Blocks that have not changed stay, and so does a selection in them.
    const blockHtml = block.outerHTML;
    if (old[index] && originals.get(old[index]) === blockHtml) continue;
    if (old[index] && extendCode(old[index], block)) {
      originals.set(old[index], blockHtml);
      continue;
    }
    originals.set(block, blockHtml);
    if (old[index]) old[index].replaceWith(block);
    else target.append(block);
    equip(block, source);
  }
  for (const block of old.slice(fresh.length)) block.remove();
}

/**
 * A block of code that grows keeps its frame, with its Copy button and its sideways scroll.
 * @param {Element} old
 * @param {Element} fresh
 */
function extendCode(old, fresh) {
  if (!old.matches(".code") || !old.cloneNode().isEqualNode(fresh.cloneNode())) return false;
  old.querySelector("pre")?.replaceChildren(...(fresh.querySelector("pre")?.childNodes ?? []));
  return true;
}

/** @param {string} html */
function parse(html) {
  const template = element("template");
  template.innerHTML = policy ? policy.createHTML(html) : html;
  return [...template.content.children];
}

/**
 * Puts a diagram's picture above its source, and folds the source away. If there can be no
 * picture, the source stays in view with the reason.
 * @param {Element} place
 */
async function drawDiagram(place) {
  if (!place.isConnected) return;
  const items = [{ text: place.querySelector("pre")?.textContent, language: "mermaid" }];
  const html = await fetchHtml(items);
  if (!html) return;

  const [figure, reason] = parse(html[0]);
  const image = figure.querySelector("img");
  if (!image) return place.append(reason);
  try {
    // Outside a template's inert document, the image begins to load.
    await document.adoptNode(figure).querySelector("img")?.decode();
  } catch {
    return place.append(element("p", "note", "This diagram was not drawn: its picture is broken"));
  }
  image.style.minWidth = `${image.naturalWidth * SMALLEST_DIAGRAM}px`;
  figure.setAttribute("tabindex", "0"); // so that the arrow keys can scroll it
  const folded = element("details", "", element("summary", "note", "Source"), ...place.children);
  place.replaceChildren(figure, folded);
}

/**
 * Adds what only the page can: diagrams, copy buttons, and the way to this session's files.
 * @param {Element} block
 * @param {Source} source
 */
function equip(block, { session, folder = "" }) {
  for (const place of block.matches(".undrawn") ? [block] : block.querySelectorAll(".undrawn")) {
    diagrams = diagrams.then(() => drawDiagram(place));
  }
  for (const pre of block.querySelectorAll("pre")) {
    pre.before(copyButton("Copy code", () => pre.textContent));
  }
  for (const image of block.querySelectorAll("img")) {
    if (image.dataset.file) void showImage(image, session, resolve(folder, image.dataset.file));
  }
  for (const link of block.querySelectorAll("a")) {
    if (link.dataset.file) link.dataset.file = resolve(folder, link.dataset.file);
    // A link to this server would call the API in the reader's name.
    else if (link.origin === location.origin) link.removeAttribute("href");
  }
}

/**
 * `notes/` and `../my%20tea.png` give `my tea.png`.
 * @param {string} folder
 * @param {string} name
 */
function resolve(folder, name) {
  const base = `file:///${folder.split("/").map(encodeURIComponent).join("/")}`;
  try {
    return decodeURIComponent(new URL(name, base).pathname.slice(1));
  } catch {
    return folder + name; // such as `50%.png`, whose `%` is no escape
  }
}
