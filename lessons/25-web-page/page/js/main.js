// The page's wiring. Start reading here, then chat.js, story.js and render.js.

import { address, json, request } from "./api.js";
import { Chat } from "./chat.js";
import { setUpClicks } from "./clicks.js";
import * as composer from "./composer.js";
import { attempt, button, byId, isComposing, onClick, placeToasts, toast } from "./dom.js";
import { setUpFocus } from "./focus.js";
import { setUpLayout, showView } from "./layout.js";
import { closePreview, setUpPreview } from "./preview.js";
import { setUpScroll } from "./scroll.js";
import { showServer } from "./server.js";
import { currentSession, drawSessions } from "./sessions.js";
import { setUpTree, showFile, showWorkspace } from "./tree.js";
import { setUpUpload, showUploads, waitForUploads } from "./upload.js";

/** As in the terminal, this word is a command, and does not go to the model. */
const UNDO = /^\s*\/?undo\s*$/i;

/** @type {Chat | undefined} */
let chat;
/**
 * The request that is storing the new chat. All who need that chat share it.
 * @type {Promise<string> | undefined}
 */
let creating;
/**
 * The chats with a message on its way.
 * @type {Set<string>}
 */
const sending = new Set();

/** Shows the session that the address names. */
function open() {
  const session = currentSession();
  chat?.close();
  composer.openDraft(session);
  showWorkspace(session);
  showUploads(session);
  drawSessions();
  chat = new Chat(session);
}

/** The open chat's id. A new chat is stored now, when it is first needed. */
async function needSession() {
  if (currentSession()) return currentSession();
  creating ??= createSession().finally(() => (creating = undefined));
  return creating;
}

async function createSession() {
  const { session_id: session } = await json("POST", "/sessions", {});
  composer.setDraft(session, composer.typedIn(""));
  composer.setDraft("", "");
  // The person may have opened another chat in the meantime.
  if (currentSession() === "") {
    history.replaceState(null, "", `#${session}`);
    open();
  }
  return session;
}

/**
 * Only starts the run. The page hears of it as it would of a run from another tab.
 * @param {string} message
 */
async function send(message) {
  const session = await needSession();
  if (sending.has(session)) return;
  sending.add(session);
  try {
    await waitForUploads(session);
    if (UNDO.test(message)) await undo(session);
    else await startRun(session, message);
    composer.removeFromDraft(session, message);
  } finally {
    sending.delete(session);
  }
}

/** @param {string} session @param {string} message */
async function startRun(session, message) {
  const response = await request("POST", "/chat/stream", { session_id: session, message });
  void response.body?.cancel();
}

/**
 * The chat's log says what was put back. It has no entry if nothing was.
 * @param {string} session
 */
async function undo(session) {
  showView("chat");
  const { message } = await json("POST", address(session, "/undo"));
  if (message === "There is nothing to undo.") toast(message);
}

function stop() {
  return json("POST", address(currentSession(), "/stop"));
}

/**
 * Among the files, Escape closes the preview. Elsewhere, stopping the agent comes first.
 * @param {KeyboardEvent} event
 */
function onEscape(event) {
  const taken = event.defaultPrevented || isComposing(event) || document.querySelector(":modal");
  if (event.key !== "Escape" || event.repeat || taken) return;
  const inPreview = !byId("preview").hidden && byId("files").contains(document.activeElement);
  if (composer.canStop() && !inPreview) void attempt(stop);
  else closePreview();
}

/** @param {MouseEvent} event */
function onFileLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[data-file]");
  if (!link) return;
  event.preventDefault();
  showView("files");
  void attempt(() => showFile(link.getAttribute("data-file") ?? ""));
}

async function greet() {
  const capabilities = await json("GET", "/capabilities");
  showServer(capabilities);
  for (const example of capabilities.examples) {
    byId("suggestions").append(button(example, () => send(example)));
  }
}

setUpClicks();
setUpFocus();
setUpLayout();
setUpScroll();
composer.setUpComposer(send, stop);
setUpPreview();
setUpTree();
setUpUpload(needSession);

onClick(byId("new-session"), () => {
  location.hash = "";
  showView("chat");
  composer.focusComposer();
});
onClick(byId("earlier"), () => chat?.showEarlier());
onClick(byId("undo"), () => undo(currentSession()));
// A `close` event does not bubble, but `capture` still hears of it.
document.addEventListener("close", placeToasts, { capture: true });
document.addEventListener("keydown", onEscape);
document.addEventListener("click", onFileLink);
addEventListener("hashchange", open);

open();
void attempt(greet);
