// The box that you type in, and its keys.

import { attempt, byId, isComposing, onClick } from "./dom.js";

const box = /** @type {HTMLTextAreaElement} */ (byId("message"));
/**
 * What has been sent in this chat, oldest first.
 * @type {string[]}
 */
let sent = [];
/** How far back Up has gone: 1 is the last message. */
let stepsBack = 0;
let running = false;
let submitting = false;

/** @param {string} text */
export function setDraft(text) {
  box.value = text;
  fit();
}

export function draft() {
  return box.value;
}

export function focusComposer() {
  box.focus();
}

/** @param {string[]} messages */
export function setSent(messages) {
  sent = messages;
  stepsBack = 0;
}

/** @param {string} message */
export function addSent(message) {
  if (sent.at(-1) !== message) setSent([...sent, message]);
}

/** @param {boolean} value */
export function setRunning(value) {
  const hadFocus = document.activeElement === byId(running ? "stop" : "send");
  running = value;
  byId("send").hidden = running;
  byId("stop").hidden = !running;
  if (hadFocus) box.focus();
}

function fit() {
  box.style.height = "auto";
  if (box.value) box.style.height = `${box.scrollHeight}px`;
}

/**
 * Up and Down walk through what was sent, but never over something newly typed.
 * @param {KeyboardEvent} event
 */
function recall(event) {
  if (box.value === "") stepsBack = 0;
  else if (stepsBack === 0 || box.value !== sent.at(-stepsBack)) return;
  const up = event.key === "ArrowUp";
  const passed = up ? box.value.slice(0, box.selectionStart) : box.value.slice(box.selectionEnd);
  if (passed.includes("\n")) return; // the caret has a line to move to
  event.preventDefault();
  stepsBack = Math.max(0, Math.min(stepsBack + (up ? 1 : -1), sent.length));
  setDraft(stepsBack === 0 ? "" : (sent.at(-stepsBack) ?? ""));
}

/** @param {(message: string) => Promise<void>} send */
async function submit(send) {
  const message = box.value;
  if (running || submitting || message.trim() === "") return;
  submitting = true;
  setDraft("");
  try {
    await send(message);
  } catch (error) {
    setDraft(message + box.value); // nothing that was typed is lost
    throw error;
  } finally {
    submitting = false;
  }
}

/** @param {(message: string) => Promise<void>} send @param {() => Promise<unknown>} stop */
export function setUpComposer(send, stop) {
  byId("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt(() => submit(send));
  });
  onClick(byId("stop"), stop);
  box.addEventListener("input", fit);
  box.addEventListener("keydown", (event) => {
    if (isComposing(event) || event.shiftKey) return;
    if (event.key === "ArrowUp" || event.key === "ArrowDown") recall(event);
    if (event.key === "Enter") {
      event.preventDefault();
      void attempt(() => submit(send));
    }
  });
  document.addEventListener("keydown", (event) => {
    const taken =
      event.defaultPrevented || isComposing(event) || document.querySelector("dialog[open]");
    if (event.key === "Escape" && running && !taken) void attempt(stop);
  });
}
