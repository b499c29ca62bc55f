// The list of chats. The open one is named in the address, so reload, Back and bookmarks work.

import { address, json } from "./api.js";
import { setState, tokens } from "./cards.js";
import { ask } from "./dialog.js";
import { attempt, byId, element, iconButton, isComposing, setChildren } from "./dom.js";
import { forgetDrafts } from "./drafts.js";
import { showView } from "./layout.js";

/** @import {Summary} from "./api.js" */

/** @type {Summary[]} */
let sessions = [];
/** @type {Map<string, Row>} */
let rows = new Map();

/**
 * The open session's id, or "" for a new chat, which is stored only once it has something in it.
 */
export function currentSession() {
  return location.hash.slice(1);
}

/** @param {string} id */
function find(id) {
  return sessions.find((session) => session.session_id === id);
}

/** @param {string} id */
export function titleOf(id) {
  return find(id)?.title || "New chat";
}

/** @param {Summary[]} latest */
export function showSessions(latest) {
  sessions = latest;
  drawSessions();
}

export function drawSessions() {
  const oldRows = rows;
  rows = new Map();
  for (const session of sessions) {
    const row = oldRows.get(session.session_id) ?? new Row(session.session_id);
    row.show(session);
    rows.set(session.session_id, row);
  }
  const nodes = [...rows.values()].map((row) => row.node);
  setChildren(byId("sessions"), nodes);
  drawHeader();
}

function drawHeader() {
  const open = find(currentSession());
  const title = titleOf(currentSession());
  byId("title").textContent = title;
  byId("tokens").textContent = tokens(open?.total_usage);
  byId("folder").textContent = byId("folder").title = open?.workspace ?? "";

  // A phone shows one pane, and a browser one tab, so these say where a question is waiting.
  const waiting = sessions.filter((session) => session.state === "waiting");
  const waitsHere = open?.state === "waiting";
  byId("waiting-here").hidden = !waitsHere;
  byId("waiting-elsewhere").hidden = waiting.every((session) => session === open);
  document.title = (waitsHere ? "Waiting · " : "") + (open ? `${title} · miniagent` : "miniagent");
}

class Row {
  #name = element("span", "grow");
  #state = element("span", "state");
  #link = element("a", "", this.#name, this.#state);

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.#link.href = `#${id}`;
    this.#link.addEventListener("click", () => showView("chat"));
    this.node = element("li", "", this.#link);
    this.node.dataset.focus = `#sessions a[href="#${id}"]`;
    this.node.append(iconButton("rename", "Rename", () => this.#rename()));
    this.node.append(iconButton("delete", "Delete", () => this.#delete()));
  }

  /** @param {Summary} session */
  show({ state }) {
    this.#name.textContent = this.#link.title = titleOf(this.id);
    this.#link.ariaCurrent = String(this.id === currentSession());
    this.node.classList.toggle("open", this.id === currentSession());
    this.#state.hidden = state === "idle";
    setState(this.#state, state);
  }

  #rename() {
    const oldTitle = find(this.id)?.title ?? "";
    const input = element("input");
    Object.assign(input, { value: oldTitle, maxLength: 200, ariaLabel: "Name of the chat" });
    /** @param {string} title */
    const finish = (title) => {
      input.onblur = null;
      input.remove();
      this.node.classList.remove("renaming");
      if (title === "" || title === oldTitle) return;
      void attempt(() => json("PATCH", address(this.id), { title }));
    };
    input.onblur = () => finish(input.value.trim());
    input.addEventListener("keydown", (event) => {
      if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      finish(event.key === "Enter" ? input.value.trim() : "");
    });
    this.node.append(input);
    this.node.classList.add("renaming");
    input.focus();
    input.select();
  }

  async #delete() {
    const question = `Delete “${titleOf(this.id)}”? This cannot be undone. Its files stay on disk.`;
    if (!(await ask(question, "Delete"))) return;
    if (this.id === currentSession()) location.replace("#");
    await json("DELETE", address(this.id));
    forgetDrafts(this.id);
  }
}
