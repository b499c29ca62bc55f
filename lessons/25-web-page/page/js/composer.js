// The box that you type in, and its keys.

import { settle } from "./clicks.js";
import { attempt, byId, isComposing, onClick } from "./dom.js";
import { draftOf, saveDraft } from "./drafts.js";

const box = /** @type {HTMLTextAreaElement} */ (byId("message"));
/** The chat whose draft is in the box. */
let owner = "";
/** What was in the box when it was last saved. */
let saved = "";
/**
 * What has been sent in this chat, oldest first.
 * @type {string[]}
 */
let sent = [];
/** How far back Up has gone: 1 is the last message. */
let stepsBack = 0;

/** @param {string} session */
export function openDraft(session) {
  owner = session;
  sent = [];
  stepsBack = 0;
  box.value = saved = draftOf(session);
  fit();
}

/** @param {string} session */
export function typedIn(session) {
  return session === owner ? box.value : draftOf(session);
}

/** @param {string} session @param {string} text */
export function setDraft(session, text) {
  if (session !== owner) return saveDraft(session, text);
  box.value = text;
  saveBox();
}

function saveBox() {
  saveDraft(owner, box.value, saved);
  saved = box.value;
  fit();
}

/**
 * A message stays in its draft until the server has it, so no failure can lose it.
 * @param {string} session
 * @param {string} message
 */
export function removeFromDraft(session, message) {
  const draft = typedIn(session);
  if (draft.startsWith(message)) setDraft(session, draft.slice(message.length));
}

export function focusComposer() {
  box.focus();
}

/** @param {string} message */
export function addSent(message) {
  if (sent.at(-1) !== message) sent.push(message);
  stepsBack = 0;
}

/**
 * While only subagents or commands work, you can both send and stop.
 * @param {{running: boolean, background: boolean}} busy
 */
export function setBusy({ running, background }) {
  const [send, stop] = [byId("send"), byId("stop")];
  const canStop = running || background;
  if (send.hidden === running && stop.hidden === !canStop) return;
  send.hidden = running;
  stop.hidden = !canStop;
  settle(stop); // it may be where Send was a moment ago
}

export function canStop() {
  return !byId("stop").hidden;
}

function fit() {
  box.style.height = "auto";
  if (box.value) box.style.height = `${box.scrollHeight}px`;
}

/**
 * Up and Down walk through what was sent, but never over something newly typed.
 * @param {KeyboardEvent} event
 */
function recallSent(event) {
  if (box.value === "") stepsBack = 0;
  else if (stepsBack === 0 || box.value !== sent.at(-stepsBack)) return;
  const up = event.key === "ArrowUp";
  const passed = up ? box.value.slice(0, box.selectionStart) : box.value.slice(box.selectionEnd);
  if (passed.includes("\n")) return; // the caret has a line to move to
  event.preventDefault();
  stepsBack = Math.max(0, Math.min(stepsBack + (up ? 1 : -1), sent.length));
  setDraft(owner, stepsBack === 0 ? "" : (sent.at(-stepsBack) ?? ""));
}

/** @param {(message: string) => Promise<void>} send @param {() => Promise<unknown>} stop */
export function setUpComposer(send, stop) {
  // The box is read-only until now, because `openDraft` would replace words typed earlier.
  box.readOnly = false;

  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    if (!byId("send").hidden && box.value.trim() !== "") void attempt(() => send(box.value));
  };
  byId("composer").addEventListener("submit", submit);
  onClick(byId("stop"), stop);
  box.addEventListener("input", saveBox);
  box.addEventListener("keydown", (event) => {
    if (isComposing(event) || event.shiftKey) return;
    if (event.key === "ArrowUp" || event.key === "ArrowDown") recallSent(event);
    if (event.key === "Enter") submit(event);
  });
}
