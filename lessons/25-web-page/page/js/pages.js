// A text file, loaded a page at a time. Each page is an element of its own, so adding one costs
// the same however many there are, and the reader keeps their place.

import { address, json } from "./api.js";
import { element } from "./dom.js";
import { render } from "./render.js";

const MARKDOWN = ["md", "markdown"];
const PROSE = ["txt", "text"];
/** A longer block of Markdown is cut after all, because a request may be only 1 MiB. */
const LONGEST_BLOCK = 500_000;

export class TextPages {
  node = element("div");
  bytesLeft = 0;
  /** Some bytes are not UTF-8. */
  damaged = false;
  /** The byte at which the next page starts. */
  #next = 0;
  /** @type {string[]} */
  #texts = [];
  /**
   * The text that each element has now.
   * @type {string[]}
   */
  #drawn = [];

  /** @param {string} session @param {string} path */
  constructor(session, path) {
    this.session = session;
    this.path = path;
    this.extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
    this.isMarkdown = MARKDOWN.includes(this.extension);
    this.node.classList.toggle("source", !this.isMarkdown);
    this.node.classList.toggle("prose", PROSE.includes(this.extension));
  }

  async loadMore() {
    await this.#load();
    this.#draw();
  }

  /** Loads as many pages as before. */
  async reload() {
    this.#next = 0;
    this.#texts = [];
    this.damaged = false;
    do {
      await this.#load();
    } while (this.#texts.length < this.#drawn.length && this.bytesLeft > 0);
    this.#draw();
  }

  async #load() {
    const query = { path: this.path, start: this.#next };
    const page = await json("GET", address(this.session, "/workspace/page", query));
    const begun = this.isMarkdown ? await this.#takeLastBlock() : "";
    this.#texts.push(begun + page.content);
    this.#next = page.end;
    this.bytesLeft = page.size - page.end;
    this.damaged ||= page.damaged;
  }

  /** A page can end inside a table, a list or some code. That block moves to the next page. */
  async #takeLastBlock() {
    const text = this.#texts.at(-1);
    if (!text || new Blob([text]).size > LONGEST_BLOCK) return "";
    const { lines_before: before } = await json("POST", "/render/last-block", { text });
    const lines = text.split(/(?<=\n)/);
    this.#texts[this.#texts.length - 1] = lines.slice(0, before).join("");
    return lines.slice(before).join("");
  }

  /** Pages that have not changed are left alone. */
  #draw() {
    for (const extra of [...this.node.children].slice(this.#texts.length)) extra.remove();
    for (const [index, text] of this.#texts.entries()) {
      if (text === this.#drawn[index]) continue;
      const page = this.node.children[index] ?? this.node.appendChild(element("article"));
      render(/** @type {HTMLElement} */ (page), {
        text,
        session: this.session,
        language: this.isMarkdown ? undefined : this.extension,
        document: true,
        folder: this.path.slice(0, this.path.lastIndexOf("/") + 1),
      });
    }
    this.#drawn = [...this.#texts];
  }
}
