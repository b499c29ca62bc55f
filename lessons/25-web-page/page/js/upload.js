// Putting your own files in the workspace, by the button or by dropping them.

import { address, hasCode, json } from "./api.js";
import { announce, ask, attempt, byId, messageOf, onClick, toast } from "./dom.js";
import { refreshTree } from "./tree.js";

/** The server's limit. A browser cannot read a refusal that comes while it is still sending. */
const MAX_BYTES = 25 * 1024 * 1024;

/** @param {string} session @param {File} file */
async function upload(session, file) {
  if (file.size > MAX_BYTES) throw new Error("it is over the limit of 25 MiB.");
  /** @param {boolean} overwrite */
  const put = (overwrite) =>
    json("PUT", address(session, "/workspace/raw", { path: file.name, overwrite }), file);
  try {
    await put(false);
  } catch (error) {
    if (!hasCode(error, "WORKSPACE_FILE_EXISTS")) throw error;
    if (!(await ask(`There is already a file named ${file.name}. Replace it?`, "Replace"))) return;
    await put(true);
  }
  announce(`Uploaded ${file.name}.`);
}

/** @param {() => Promise<string>} needSession gives the open session, and makes one if need be */
export function setUpUpload(needSession) {
  const [chooser, pane] = [/** @type {HTMLInputElement} */ (byId("chooser")), byId("files")];
  /** @param {File[]} files */
  const uploadAll = async (files) => {
    if (files.length === 0) return;
    const session = await needSession();
    for (const file of files) {
      await upload(session, file).catch((error) =>
        toast(`${file.name} was not uploaded: ${messageOf(error)}`),
      );
      await refreshTree();
    }
  };
  onClick(byId("upload"), () => chooser.click());
  chooser.addEventListener("change", () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = ""; // so that the same file can be chosen again
    void attempt(() => uploadAll(files));
  });
  // Anywhere on the page will do: by default, a dropped file would replace the page.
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
