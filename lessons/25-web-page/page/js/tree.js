// The workspace's files. Only open folders are listed, so a huge one costs nothing while closed.

import { address, hasCode, json } from "./api.js";
import { attempt, button, byId, bytes, count, element, icon } from "./dom.js";
import { messageOf, setChildren } from "./dom.js";
import { refreshImages } from "./images.js";
import { closePreview, openPreview, previewedPath, refreshPreview } from "./preview.js";
import { keepTabStop, setUpTreeKeys } from "./tree-keys.js";

/** @import {FileInfo} from "./api.js" */

const FIRST_ENTRIES = 200;
const MOST_ENTRIES = 5000;
/** Events tell of the agent's changes. This is for everyone else's, such as your editor's. */
const POLL_MS = 3000;
const NO_FILES = "No files yet. Drop some here, or ask the agent to write one.";

const tree = byId("tree");
/** @type {Folder | undefined} */
let top;

/** A folder keeps its rows, and a new listing changes only those that differ. */
class Folder {
  /** @type {Map<string, Folder | FileRow>} */
  children = new Map();
  #limit = FIRST_ENTRIES;
  #newestRequest = 0;
  #more = button("Show more files", () => this.#showMore(), "file");

  /** @param {string} session @param {string} path @param {string} name */
  constructor(session, path, name) {
    this.session = session;
    this.path = path;
    this.list = element("div");
    const summary = element("summary", "", element("span", "grow", name));
    summary.tabIndex = this.#more.tabIndex = -1;
    this.node = element("details", "", summary, this.list);
    this.node.addEventListener("toggle", () => this.node.open && this.refresh());
  }

  /** Lists this folder again, and the open folders in it. */
  async refresh() {
    const request = ++this.#newestRequest;
    const query = { path: this.path, max_entries: this.#limit };
    const url = address(this.session, "/workspace/tree", query);
    const listing = await json("GET", url).catch((error) => this.#failed(error));
    if (!listing) return;
    if (request === this.#newestRequest || this.children.size === 0) this.#draw(listing);

    for (const child of this.children.values()) {
      if (child instanceof Folder && child.node.open) await child.refresh();
    }
  }

  /**
   * An inner folder that was deleted leaves its parent's next listing. The top has no parent.
   * @param {unknown} error
   */
  #failed(error) {
    if (this !== top || hasCode(error, "UNREACHABLE")) return;
    this.#draw({ entries: [], truncated: false });
    byId("no-files").textContent = messageOf(error);
  }

  /** @param {{entries: FileInfo[], truncated: boolean}} listing */
  #draw({ entries, truncated }) {
    const old = this.children;
    this.children = new Map();
    for (const entry of entries) {
      // A folder's key ends in a slash, in case a file has taken its name.
      const key = entry.type === "file" ? entry.name : `${entry.name}/`;
      const child = old.get(key) ?? this.#makeChild(entry);
      if (child instanceof FileRow) child.showSize(entry.size);
      this.children.set(key, child);
    }

    /** @type {HTMLElement[]} */
    const nodes = [...this.children.values()].map((child) => child.node);
    if (truncated && entries.length < MOST_ENTRIES) nodes.push(this.#more);
    else if (truncated)
      nodes.push(element("p", "note", `Only the first ${MOST_ENTRIES} are listed.`));
    setChildren(this.list, nodes);
    if (this === top) showCount(entries.length, truncated);
    keepTabStop();
  }

  /** @param {FileInfo} entry */
  #makeChild({ type, path, name }) {
    return type === "file" ? new FileRow(path, name) : new Folder(this.session, path, name);
  }

  #showMore() {
    this.#limit = Math.min(this.#limit * 5, MOST_ENTRIES);
    return this.refresh();
  }
}

class FileRow {
  #size = element("span", "note");

  /** @param {string} path @param {string} name */
  constructor(path, name) {
    this.node = button("", () => openPreview(top?.session ?? "", path), "file");
    this.node.append(icon("file"), element("span", "grow", name), this.#size);
    this.node.dataset.path = this.node.title = path;
    this.node.tabIndex = -1;
    if (path === previewedPath()) this.node.setAttribute("aria-current", "true");
  }

  /** @param {number} size */
  showSize(size) {
    if (this.#size.textContent !== bytes(size)) this.#size.textContent = bytes(size);
  }
}

/** @param {number} number @param {boolean} truncated */
function showCount(number, truncated) {
  byId("file-count").textContent = number > 0 && !truncated ? count(number, "item") : "";
  byId("no-files").hidden = number > 0;
  byId("no-files").textContent = NO_FILES;
}

/** @param {string} session */
export function showWorkspace(session) {
  closePreview();
  top = session ? new Folder(session, ".", "") : undefined;
  tree.replaceChildren(...(top ? [top.list] : []));
  byId("next-folder").hidden = session !== "";
  showCount(0, false);
  void refreshFiles();
}

export async function refreshFiles() {
  await Promise.all([top?.refresh(), refreshPreview(), refreshImages()]);
}

/**
 * Previews a file, and opens the folders that lead to it.
 * @param {string} path
 */
export async function showFile(path) {
  if (!top) return;
  const opening = openPreview(top.session, path);
  byId("preview-scroll").focus();

  let folder = top;
  for (const name of path.split("/").slice(0, -1)) {
    await folder.refresh();
    const inner = folder.children.get(`${name}/`);
    if (!(inner instanceof Folder)) break;
    inner.node.open = true;
    folder = inner;
  }
  await opening;
}

export function setUpTree() {
  setUpTreeKeys();
  const poll = async () => {
    if (!document.hidden) await attempt(refreshFiles);
    setTimeout(poll, POLL_MS);
  };
  setTimeout(poll, POLL_MS);
}
