// The page's wiring. Start reading here, then chat.js, run.js and render.js.

import { json } from "./api.js";
import { Chat } from "./chat.js";
import { draft, focusComposer, setDraft, setSent, setUpComposer } from "./composer.js";
import { attempt, button, byId, onClick } from "./dom.js";
import { setUpLayout, showView } from "./layout.js";
import { setUpPreview } from "./preview.js";
import { showActivity } from "./run.js";
import { currentSession, drawSessions, refreshSessions } from "./sessions.js";
import { clearSubagents } from "./subagents.js";
import { setUpTranscript, showMessages } from "./transcript.js";
import { setUpTree, showFile, showWorkspace } from "./tree.js";
import { setUpUpload } from "./upload.js";

/** @type {Chat | undefined} */
let chat;
/**
 * What was half typed in each chat.
 * @type {Map<string, string>}
 */
const drafts = new Map();

/** Shows the session that the address names. */
function open() {
  const session = currentSession();
  drafts.set(chat?.session ?? "", draft());
  setDraft(drafts.get(session) ?? "");
  chat?.close();
  showMessages(session, []);
  byId("welcome").hidden = session !== ""; // until it is known to be empty
  byId("offline").hidden = true;
  showActivity("");
  setSent([]);
  clearSubagents();
  showWorkspace(session);
  drawSessions();
  void refreshSessions();
  chat = session ? new Chat(session) : undefined;
}

/** The open chat. A new one is stored now, when it is first needed. */
async function needChat() {
  if (!chat) {
    const { session_id: session } = await json("POST", "/sessions", {});
    drafts.set(session, draft());
    setDraft("");
    history.replaceState(null, "", `#${session}`);
    open();
  }
  const opened = /** @type {Chat} */ (chat);
  await opened.loaded;
  return opened;
}

/** @param {string} message */
async function send(message) {
  await (await needChat()).send(message);
}

async function showModel() {
  const { model, examples } = await json("GET", "/capabilities");
  const standIn = model.provider === "stand-in";
  byId("model").textContent = standIn ? "Stand-in model" : model.name;
  if (standIn) {
    const label =
      "Rules play the model here, and everything else is real. Add --live for a real model.";
    byId("model").title = byId("welcome-text").textContent = label;
  }
  for (const example of examples) byId("suggestions").append(button(example, () => send(example)));
}

setUpLayout();
setUpTranscript();
setUpComposer(send, async () => chat?.stop());
setUpPreview();
setUpTree();
setUpUpload(async () => (await needChat()).session);

onClick(byId("new-session"), () => {
  location.hash = "";
  showView("chat");
  focusComposer();
});
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-file]");
  if (!link) return;
  event.preventDefault();
  showView("files");
  void attempt(() => showFile(link.getAttribute("data-file") ?? ""));
});
addEventListener("hashchange", open);
addEventListener("focus", refreshSessions); // another tab may have changed the list

open();
void attempt(showModel);
