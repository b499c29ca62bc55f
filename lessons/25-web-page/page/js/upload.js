// Putting your own files in the workspace, by the button or by dropping them.

import { address, hasCode, putFile } from "./api.js";
import { setState } from "./cards.js";
import { ask } from "./dialog.js";
import { announce, attempt, byId, element, messageOf, onClick, toast } from "./dom.js";
import { currentSession, titleOf } from "./sessions.js";
import { forThisTab } from "./storage.js";
import { refreshFiles } from "./tree.js";

/** The server's limit. A browser cannot read a refusal that comes while it is still sending. */
const MAX_BYTES = 25 * 1024 * 1024;
/** How long a finished upload stays in the list. */
const SHOWN_MS = 6000;

/** @type {Set<Upload>} */
const uploads = new Set();
/** Files go one at a time, so that they never use up the browser's connections. */
let queue = Promise.resolve();

class Upload {
  ended = false;
  failed = false;
  /** A message is waiting for this file. */
  awaited = false;
  #bar = element("progress");
  #state = element("span", "state");

  /** @param {string} session @param {File} file */
  constructor(session, file) {
    this.session = session;
    this.file = file;
    this.#bar.max = file.size;
    this.#bar.value = 0;
    this.#bar.ariaLabel = `Upload of ${file.name}`;
    this.node = element("li", "", element("span", "grow", file.name), this.#bar, this.#state);
    setState(this.#state, "queued");
    this.finished = queue = queue.then(() => this.#run());
  }

  async #run() {
    try {
      const saved = await this.#save();
      setState(this.#state, saved ? "done" : "not run", saved ? "uploaded" : "skipped");
      if (saved) announce(`Uploaded ${this.file.name}.`);
    } catch (error) {
      this.failed = true;
      setState(this.#state, "failed");
      toast(`${this.file.name} was not uploaded: ${messageOf(error)}`);
    }
    this.ended = true;
    this.#bar.remove();
    setTimeout(() => this.#forget(), SHOWN_MS);
    showUploads(currentSession());
    void refreshFiles();
  }

  /** Gives false if the person keeps the file that is there. */
  async #save() {
    if (this.file.size > MAX_BYTES) throw new Error("it is over the limit of 25 MiB.");
    try {
      await this.#put(false);
    } catch (error) {
      if (!hasCode(error, "WORKSPACE_FILE_EXISTS")) throw error;
      setState(this.#state, "waiting");
      const where = `The chat “${titleOf(this.session)}”`;
      const question = `${where} already has a file named ${this.file.name}. Replace it?`;
      if (!(await ask(question, "Replace"))) return false;
      await this.#put(true);
    }
    return true;
  }

  /** @param {boolean} overwrite */
  #put(overwrite) {
    setState(this.#state, "running", "uploading");
    const url = address(this.session, "/workspace/raw", { path: this.file.name, overwrite });
    return putFile(url, this.file, (bytesSent) => (this.#bar.value = bytesSent));
  }

  #forget() {
    uploads.delete(this);
    showUploads(currentSession());
  }
}

/** @param {string} session */
function uploadsOf(session) {
  return [...uploads].filter((upload) => upload.session === session);
}

function unfinishedNames() {
  return [...uploads].filter((upload) => !upload.ended).map((upload) => upload.file.name);
}

/** A reload ends the uploads. A computer asks first, but a phone does not, so also tell afterwards. */
function watchForReload() {
  const lost = forThisTab.get("uploading");
  if (lost) toast(`The page was closed during these uploads. Upload them again: ${lost}`);
  addEventListener("beforeunload", (event) => {
    if (unfinishedNames().length > 0) event.preventDefault();
  });
}

/** @param {string} session */
export function showUploads(session) {
  forThisTab.set("uploading", unfinishedNames().join(", "));
  const own = uploadsOf(session);
  byId("uploads").replaceChildren(...own.map((upload) => upload.node));
  byId("held").hidden = !own.some((upload) => upload.awaited && !upload.ended);
}

/**
 * A message may be about the files that are on their way, so it goes after them.
 * @param {string} session
 */
export async function waitForUploads(session) {
  const pending = uploadsOf(session).filter((upload) => !upload.ended);
  for (const upload of pending) upload.awaited = true;
  showUploads(currentSession());

  await Promise.all(pending.map((upload) => upload.finished));
  if (pending.some((upload) => upload.failed)) {
    throw new Error("Your message was not sent, because an upload failed. It is still in the box.");
  }
}

/** @param {() => Promise<string>} needSession gives the open session, and makes one if need be */
export function setUpUpload(needSession) {
  const chooser = /** @type {HTMLInputElement} */ (byId("chooser"));
  const pane = byId("files");
  /** @param {File[]} files */
  const uploadAll = async (files) => {
    if (files.length === 0) return;
    const session = await needSession();
    for (const file of files) uploads.add(new Upload(session, file));
    showUploads(currentSession());
  };
  watchForReload();
  onClick(byId("upload"), () => chooser.click());
  chooser.addEventListener("change", () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = ""; // so that the same file can be chosen again
    void attempt(() => uploadAll(files));
  });

  // The whole page takes a drop: by default, a dropped file would replace the page.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    pane.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => pane.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    pane.classList.remove("dropping");
    const items = [...event.dataTransfer.items];
    if (items.some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      return toast("A folder cannot be uploaded. Drop the files that are in it.");
    }
    const files = [...event.dataTransfer.files];
    void attempt(() => uploadAll(files));
  });
}
