// One workspace file: Markdown rendered, code highlighted, or an image.

import { address, hasCode, json, request } from "./api.js";
import { attempt, byId, bytes, copy, element, messageOf, onClick } from "./dom.js";
import { TextPages } from "./pages.js";

const IMAGES = /\.(png|jpe?g|gif|webp|svg)$/i;

const preview = byId("preview");
const body = byId("preview-body");
const more = byId("preview-more");
const damaged = byId("preview-damaged");
const fullScreen = /** @type {HTMLDialogElement} */ (byId("full-screen"));

/** @type {Preview | undefined} */
let shown;

class Preview {
  /** The file's size and time when it was last loaded, or why it could not be. */
  #version = "";
  /** Loads take turns, so that two never add the same page. */
  #queue = Promise.resolve();

  /** @param {string} session @param {string} path */
  constructor(session, path) {
    this.session = session;
    this.path = path;
    this.pages = new TextPages(session, path);
  }

  /** @param {string} route @param {object} [query] */
  address(route, query) {
    return address(this.session, `/workspace/${route}`, { path: this.path, ...query });
  }

  /** Loads the file if it has changed. */
  refresh() {
    return this.#inTurn(async () => {
      const { updated_at: time, size } = await json("GET", this.address("entry"));
      const version = `${time} ${size}`;
      if (version === this.#version) return;
      this.#version = version;
      if (IMAGES.test(this.path)) return this.#showImage();
      if (size === 0) return this.#showNote("This file is empty.");
      await this.pages.reload();
      this.#showPages();
    });
  }

  loadMore() {
    // A failure is told in a message, and what has been loaded stays.
    return this.#inTurn(() =>
      attempt(async () => {
        await this.pages.loadMore();
        this.#showPages();
      }),
    );
  }

  /** @param {() => Promise<void>} load */
  #inTurn(load) {
    this.#queue = this.#queue.then(load).catch((error) => this.#showError(error));
    return this.#queue;
  }

  /** @param {unknown} error */
  #showError(error) {
    if (hasCode(error, "WORKSPACE_BINARY_FILE_UNSUPPORTED")) {
      return this.#showNote("This is not text, so it has no preview. You can download it.");
    }
    this.#version = "";
    // While the server is away, what has been loaded stays readable.
    if (hasCode(error, "UNREACHABLE") && body.childElementCount > 0) return;
    this.#showNote(messageOf(error));
  }

  #showPages() {
    if (shown !== this) return;
    if (!this.pages.node.isConnected) body.replaceChildren(this.pages.node);
    byId("preview-copy").hidden = false;
    damaged.hidden = !this.pages.damaged;
    more.hidden = this.pages.bytesLeft === 0;
    more.textContent = `Load more (${bytes(this.pages.bytesLeft)} left)`;
  }

  #showImage() {
    const image = element("img");
    image.alt = this.path;
    image.src = this.address("raw", { v: this.#version });
    image.addEventListener("error", () => {
      if (image.isConnected) this.#showNote("This image cannot be shown.");
    });
    this.#showOnly(image);
  }

  /** @param {string} text */
  #showNote(text) {
    this.#showOnly(element("p", "empty", text));
  }

  /** @param {HTMLElement} node */
  #showOnly(node) {
    if (shown !== this) return;
    body.replaceChildren(node);
    more.hidden = damaged.hidden = byId("preview-copy").hidden = true;
  }
}

export function previewedPath() {
  return shown?.path;
}

/** @param {string} session @param {string} path */
export function openPreview(session, path) {
  shown = new Preview(session, path);
  byId("preview-name").textContent = byId("preview-name").title = path;
  body.replaceChildren();
  more.hidden = damaged.hidden = true;
  preview.hidden = false;
  byId("files").classList.add("previewing");
  markRow();
  return shown.refresh();
}

export function closePreview() {
  shown = undefined;
  preview.hidden = true;
  byId("files").classList.remove("previewing");
  fullScreen.close();
  markRow();
}

export function refreshPreview() {
  return shown?.refresh();
}

/** Marks the previewed file in the tree. */
function markRow() {
  const tree = byId("tree");
  tree.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!shown) return;
  const row = tree.querySelector(`[data-path="${CSS.escape(shown.path)}"]`);
  row?.setAttribute("aria-current", "true");
}

/** Copies all of the file, however much of it has been loaded. */
async function copyFile() {
  if (!shown) return;
  const response = await request("GET", shown.address("raw"));
  await copy(byId("preview-copy"), await response.text());
}

/** Fetches the file first, because a plain link that fails says nothing. */
async function download() {
  if (!shown) return;
  const link = element("a");
  link.download = shown.path.slice(shown.path.lastIndexOf("/") + 1);
  try {
    const response = await request("GET", shown.address("raw"));
    const file = new Blob([await response.blob()], { type: "application/octet-stream" });
    link.href = URL.createObjectURL(file);
  } catch (error) {
    throw new Error(`${link.download} was not downloaded: ${messageOf(error)}`);
  }
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function setUpPreview() {
  onClick(more, () => shown?.loadMore());
  onClick(byId("preview-copy"), copyFile);
  onClick(byId("preview-download"), download);
  onClick(byId("preview-full"), () => {
    fullScreen.append(preview);
    fullScreen.showModal();
  });
  fullScreen.addEventListener("close", () => {
    byId("files").append(preview);
    byId("preview-full").focus();
  });
  onClick(byId("preview-close"), () => (fullScreen.open ? fullScreen.close() : closePreview()));
}
