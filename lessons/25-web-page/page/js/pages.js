// A text file, loaded a page at a time. Each page is an element of its own, so adding one costs
// the same however many there are, and the reader keeps their place.

import { address, json } from "./api.js";
import { element } from "./dom.js";
import { render } from "./render.js";

const MARKDOWN = ["md", "markdown"];
const PROSE = ["txt", "text"];

export class TextPages {
  node = element("div");
  bytesLeft = 0;
  /** The byte at which the next page starts. */
  #next = 0;
  /** @type {string[]} */
  #texts = [];
  /** The end of the last page of Markdown, which is shown with the rest of its block. */
  #carried = "";

  /** @param {string} session @param {string} path */
  constructor(session, path) {
    this.session = session;
    this.path = path;
    this.extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
    this.isMarkdown = MARKDOWN.includes(this.extension);
    this.node.classList.toggle("source", !this.isMarkdown);
    this.node.classList.toggle("prose", PROSE.includes(this.extension));
  }

  loadMore() {
    return this.#load(this.#texts.length);
  }

  /** Loads as many pages as before. Those that have not changed are left alone. */
  async reload() {
    const wanted = this.#texts.length;
    this.#next = 0;
    this.#carried = "";
    let loaded = 0;
    do {
      await this.#load(loaded++);
    } while (loaded < wanted && this.bytesLeft > 0);

    this.#texts.length = loaded;
    for (const extra of [...this.node.children].slice(loaded)) extra.remove();
  }

  /** @param {number} index */
  async #load(index) {
    const query = { path: this.path, start: this.#next };
    const page = await json("GET", address(this.session, "/workspace/page", query));
    this.#next = page.end;
    this.bytesLeft = page.size - page.end;

    const text = this.#carried + page.content;
    const end = this.isMarkdown && this.bytesLeft > 0 ? endOfLastBlock(text) : text.length;
    this.#carried = text.slice(end);
    this.#show(index, text.slice(0, end));
  }

  /** @param {number} index @param {string} text */
  #show(index, text) {
    if (this.#texts[index] === text) return;
    this.#texts[index] = text;
    const page = this.node.children[index] ?? this.node.appendChild(element("article"));
    render(/** @type {HTMLElement} */ (page), {
      text,
      session: this.session,
      language: this.isMarkdown ? undefined : this.extension,
      document: true,
      folder: this.path.slice(0, this.path.lastIndexOf("/") + 1),
    });
  }
}

/**
 * Where Markdown can be cut: after its last blank line outside a block of code, or else at its end.
 * @param {string} text
 */
function endOfLastBlock(text) {
  let end = text.length;
  let read = 0;
  let inCode = false;
  for (const line of text.split("\n").slice(0, -1)) {
    read += line.length + 1;
    if (/^\s*(```|~~~)/.test(line)) inCode = !inCode;
    if (!inCode && line.trim() === "") end = read;
  }
  return end;
}
