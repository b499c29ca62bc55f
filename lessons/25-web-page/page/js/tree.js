// The workspace's files. Only open folders are listed, so a huge one costs nothing while shut.

import { address, json } from "./api.js";
import { attempt, button, byId, count, element, icon, redraw } from "./dom.js";
import { closePreview, openPreview, previewedPath, refreshPreview } from "./preview.js";

/**
 * @import {Entry} from "./api.js"
 * @typedef {Map<string, {entries: Entry[], truncated: boolean}>} Listings
 */

const [FIRST_ENTRIES, MOST_ENTRIES] = [200, 5000];
/** Events tell of the agent's changes. This is for everyone else's, such as your editor's. */
const POLL_MS = 3000;

const tree = byId("tree");
let session = "";
/** The open folders, and how many entries to show of each. */
const opened = new Map([[".", FIRST_ENTRIES]]);
let drawn = "";
let newestRequest = 0;

/** @param {string} id */
export function showWorkspace(id) {
  session = id;
  opened.clear();
  opened.set(".", FIRST_ENTRIES);
  closePreview();
  draw(new Map());
  void refreshTree();
}

export async function refreshTree() {
  const request = ++newestRequest;
  if (!session) return;
  /** @type {Listings} */
  const listings = new Map();
  for (const [path, max_entries] of [...opened]) {
    const url = address(session, "/workspace/tree", { path, max_entries });
    const listing = await json("GET", url).catch(() => null); // a folder may have been deleted
    if (listing) listings.set(path, listing);
  }
  if (request !== newestRequest || !listings.has(".")) return;
  draw(listings);
  await refreshPreview([...listings.values()].flatMap((listing) => listing.entries));
}

/**
 * Previews a file, and opens the folders that lead to it.
 * @param {string} path
 */
export async function showFile(path) {
  const parts = path.split("/");
  for (let depth = 1; depth < parts.length; depth++) {
    const folder = parts.slice(0, depth).join("/");
    if (!opened.has(folder)) opened.set(folder, FIRST_ENTRIES);
  }
  await openPreview(session, path);
  await refreshTree();
}

/** @param {Listings} listings */
function draw(listings) {
  const picture = JSON.stringify([session, previewedPath(), ...listings]);
  if (picture === drawn) return;
  drawn = picture;
  const top = listings.get(".");
  const number = top?.entries.length ?? 0;
  byId("file-count").textContent = number > 0 && !top?.truncated ? count(number, "item") : "";
  const hint = "No files yet. Drop some here, or ask the agent to write one.";
  redraw(tree, number > 0 ? rows(listings, ".") : [element("p", "empty", hint)]);
}

/** @param {Listings} listings @param {string} path @returns {HTMLElement[]} */
function rows(listings, path) {
  const { entries = [], truncated = false } = listings.get(path) ?? {};
  /** @type {HTMLElement[]} */
  const nodes = entries.map((entry) =>
    entry.type === "file" ? file(entry) : folder(listings, entry),
  );
  const showMore = () => {
    opened.set(path, Math.min(entries.length * 5, MOST_ENTRIES));
    return refreshTree();
  };
  if (truncated && entries.length < MOST_ENTRIES)
    nodes.push(button("Show more files", showMore, "file"));
  else if (truncated)
    nodes.push(element("p", "note", `Only the first ${MOST_ENTRIES} are listed.`));
  return nodes;
}

/** @param {Listings} listings @param {Entry} entry */
function folder(listings, { path, name }) {
  const summary = element("summary", "", element("span", "grow", name));
  summary.dataset.key = path;
  const node = element("details", "", summary, element("div", "", ...rows(listings, path)));
  node.open = opened.has(path);
  summary.addEventListener("click", () => {
    if (node.open) opened.delete(path);
    else opened.set(path, FIRST_ENTRIES);
    void refreshTree();
  });
  return node;
}

/** @param {Entry} entry */
function file({ path, name, size }) {
  const node = button("", () => showFile(path), "file");
  node.append(icon("file"), element("span", "grow", name), element("span", "note", bytes(size)));
  node.dataset.key = node.title = path;
  node.ariaCurrent = String(path === previewedPath());
  return node;
}

/** @param {number} size */
function bytes(size) {
  if (size < 1000) return `${size} B`;
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export function setUpTree() {
  const poll = async () => {
    if (!document.hidden) await attempt(refreshTree);
    setTimeout(poll, POLL_MS);
  };
  setTimeout(poll, POLL_MS);
  byId("preview-close").addEventListener("click", () => void refreshTree());
}
