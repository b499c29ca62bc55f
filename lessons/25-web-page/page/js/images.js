// The workspace's images inside Markdown. A browser never fetches one address twice for a page, so
// the address includes the file's time and size.

import { address, hasCode, json } from "./api.js";

/** @type {WeakMap<Element, {session: string, path: string}>} */
const files = new WeakMap();

/** @param {HTMLImageElement} image @param {string} session @param {string} path */
export function showImage(image, session, path) {
  files.set(image, { session, path });
  return refresh(image);
}

export async function refreshImages() {
  for (const image of document.querySelectorAll("img")) await refresh(image);
}

/** @param {HTMLImageElement} image */
async function refresh(image) {
  const file = files.get(image);
  if (!file) return;
  const { session, path } = file;
  let version = "missing";
  try {
    const entry = await json("GET", address(session, "/workspace/entry", { path }));
    version = `${entry.updated_at} ${entry.size}`;
  } catch (error) {
    if (hasCode(error, "UNREACHABLE")) return;
  }
  const source = address(session, "/workspace/raw", { path, v: version });
  if (image.getAttribute("src") !== source) image.src = source;
}
