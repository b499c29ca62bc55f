// The list of chats. The open one is named in the address, so reload, Back and bookmarks work.

import { address, json } from "./api.js";
import { ask, attempt, byId, count, element, iconButton, isComposing, redraw } from "./dom.js";
import { showView } from "./layout.js";

/** @import {Summary} from "./api.js" */

const list = byId("sessions");
/** @type {Summary[]} */
let sessions = [];
let newestRequest = 0;

/**
 * The open session's id, or "" for a new chat, which is stored only once it has something in it.
 */
export function currentSession() {
  return location.hash.slice(1);
}

export async function refreshSessions() {
  const request = ++newestRequest;
  const reply = await json("GET", "/sessions").catch(() => null);
  if (!reply || request !== newestRequest) return;
  sessions = reply.sessions;
  drawSessions();
}

export function drawSessions() {
  const open = sessions.find((session) => session.session_id === currentSession());
  byId("title").textContent = titleOf(open);
  document.title = open ? `${titleOf(open)} · miniagent` : "miniagent";
  const tokens = open?.usage.total_tokens ?? 0;
  byId("tokens").textContent = tokens > 0 ? count(tokens, "token") : "";
  if (list.querySelector("input")) return; // a new name is being typed
  redraw(list, sessions.map(row));
}

/** @param {Summary} [session] */
function titleOf(session) {
  return session?.title || "New chat";
}

/** @param {Summary} session */
function row(session) {
  const link = element("a", "", element("span", "grow", titleOf(session)));
  link.href = `#${session.session_id}`;
  link.title = titleOf(session);
  link.ariaCurrent = String(session.session_id === currentSession());
  link.addEventListener("click", () => showView("chat"));
  const item = element("li");
  const controls = [
    link,
    iconButton("rename", "Rename", () => rename(session, item)),
    iconButton("delete", "Delete", () => remove(session)),
  ];
  for (const [index, control] of controls.entries()) {
    control.dataset.key = `${session.session_id}/${index}`;
  }
  item.append(...controls);
  return item;
}

/** @param {Summary} session @param {HTMLElement} item */
function rename(session, item) {
  const input = element("input");
  Object.assign(input, { value: session.title, maxLength: 200, ariaLabel: "Name of the chat" });
  /** @param {string} title */
  const finish = async (title) => {
    input.onblur = null;
    const hadFocus = document.activeElement === input;
    const restored = row(session);
    item.replaceWith(restored);
    if (hadFocus) restored.querySelector("a")?.focus();
    if (title === "" || title === session.title) return;
    await attempt(() => json("PATCH", address(session.session_id), { title }));
    await refreshSessions();
  };
  input.onblur = () => finish(input.value.trim());
  input.addEventListener("keydown", (event) => {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    void finish(event.key === "Enter" ? input.value.trim() : "");
  });
  item.replaceChildren(input);
  input.focus();
  input.select();
}

/** @param {Summary} session */
async function remove(session) {
  const question = `Delete “${titleOf(session)}”? This cannot be undone. Its files stay on disk.`;
  if (!(await ask(question, "Delete"))) return;
  if (session.session_id === currentSession()) location.replace("#");
  await json("DELETE", address(session.session_id));
  await refreshSessions();
}
