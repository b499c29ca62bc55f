// One workspace file: Markdown rendered, code highlighted, or an image.

import { address, hasCode, json, request } from "./api.js";
import { byId, copy, count, element, messageOf, onClick } from "./dom.js";
import { render } from "./render.js";

/** @import {Entry} from "./api.js" */

const PAGE_LINES = 500;
const IMAGES = ["png", "jpg", "jpeg", "gif", "webp", "svg"];
const MARKDOWN = ["md", "markdown"];

const [preview, body, more] = [byId("preview"), byId("preview-body"), byId("preview-more")];
const fullScreen = /** @type {HTMLDialogElement} */ (byId("full-screen"));
/** @type {{session: string, path: string, lines: number, version?: string} | undefined} */
let shown;
let newestRequest = 0;

export function previewedPath() {
  return shown?.path;
}

/** @param {string} session @param {string} path */
export async function openPreview(session, path) {
  shown = { session, path, lines: PAGE_LINES };
  const download = /** @type {HTMLAnchorElement} */ (byId("preview-download"));
  download.href = address(session, "/workspace/raw", { path });
  download.download = path.slice(path.lastIndexOf("/") + 1);
  byId("preview-name").textContent = byId("preview-name").title = path;
  body.replaceChildren();
  more.hidden = true;
  preview.hidden = false;
  await load();
}

export function closePreview() {
  shown = undefined;
  preview.hidden = true;
  fullScreen.close();
}

/**
 * Loads the file again if the latest listing shows that it has changed, or gone.
 * @param {Entry[]} entries
 */
export async function refreshPreview(entries) {
  if (!shown) return;
  const entry = entries.find(({ path }) => path === shown?.path);
  const [before, now] = [shown.version, `${entry?.updated_at} ${entry?.size}`];
  shown.version = now;
  if (before !== now) await load();
}

async function load() {
  if (!shown) return;
  const [file, thisRequest] = [shown, ++newestRequest];
  const { session, path } = file;
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  if (IMAGES.includes(extension))
    return showImage(address(session, "/workspace/raw", { path, v: file.version }));
  const url = address(session, "/workspace/file", { path, limit: file.lines });
  const reply = await json("GET", url).catch((error) => ({ error }));
  if (shown !== file || thisRequest !== newestRequest) return;
  if (reply.error) {
    const binary = hasCode(reply.error, "WORKSPACE_BINARY_FILE_UNSUPPORTED");
    return showNote(
      binary
        ? "This is not UTF-8 text, so it has no preview. You can download it."
        : messageOf(reply.error),
    );
  }
  if (reply.content === "") return showNote("This file is empty.");
  const language = MARKDOWN.includes(extension) ? undefined : extension;
  // The same element is used again, so that the reader keeps their place when more is loaded.
  const target = body.querySelector("article") ?? element("article");
  if (!target.isConnected) body.replaceChildren(target);
  body.className = language === undefined ? "" : "source";
  render(target, {
    text: reply.content,
    session,
    language,
    folder: path.slice(0, path.lastIndexOf("/") + 1),
  });
  byId("preview-copy").hidden = false;
  more.hidden = !reply.truncated;
  more.textContent = `Load more (${count(reply.line_count - file.lines, "line")} left)`;
}

/** @param {string} source */
function showImage(source) {
  const image = element("img");
  image.alt = shown?.path ?? "";
  image.src = source;
  image.addEventListener(
    "error",
    () => image.isConnected && showNote("This image cannot be shown."),
  );
  showOnly(image);
}

/** @param {string} text */
function showNote(text) {
  showOnly(element("p", "empty", text));
}

/** @param {HTMLElement} node */
function showOnly(node) {
  body.replaceChildren(node);
  more.hidden = byId("preview-copy").hidden = true;
}

export function setUpPreview() {
  onClick(more, () => {
    if (shown) shown.lines *= 2;
    return load();
  });
  onClick(byId("preview-copy"), async () => {
    if (!shown) return;
    // All of the file, however much of it has been loaded.
    const response = await request(
      "GET",
      address(shown.session, "/workspace/raw", { path: shown.path }),
    );
    await copy(byId("preview-copy"), await response.text());
  });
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
