// The subagent panel. It is built from events alone, so replaying them rebuilds it exactly.

import { address, json } from "./api.js";
import { ToolCard, setState } from "./cards.js";
import { button, byId, count, element } from "./dom.js";
import { render } from "./render.js";

/** @import {Background} from "./api.js" */

/** @type {Record<string, string>} */
const ENDINGS = {
  subagent_completed: "done",
  subagent_failed: "failed",
  subagent_cancelled: "cancelled",
};

export const SUBAGENT_EVENTS = [
  "subagent_spawned",
  "subagent_delta",
  "subagent_tool_call_started",
  "subagent_tool_call_finished",
  "subagent_iteration_completed",
  ...Object.keys(ENDINGS),
];

export function clearSubagents() {
  const hint = "No subagents yet. When the agent hands a task to one, you can watch it here.";
  byId("subagent-list").replaceChildren(element("p", "empty", hint));
  showCounts([]);
}

/** @param {string[]} states */
function showCounts(states) {
  const parts = [];
  for (const state of ["running", "done", "failed", "cancelled"]) {
    const number = states.filter((other) => other === state).length;
    if (number > 0) parts.push(`${number} ${state}`);
  }
  byId("subagent-counts").textContent = parts.join(" · ");
  for (const badge of document.querySelectorAll(".tabs .count")) {
    badge.toggleAttribute("hidden", states.length === 0);
    badge.replaceChildren(String(states.length));
    if (states.includes("running")) badge.prepend(element("span", "busy"));
  }
}

export class SubagentPanel {
  /** @type {Map<string, Subagent>} */
  #all = new Map();

  /** @param {string} session */
  constructor(session) {
    this.session = session;
  }

  /** @param {Background} event */
  show(event) {
    if (event.event === "subagent_spawned") this.#add(event);
    else this.#all.get(event.task_id)?.show(event);
    if (event.event === "subagent_delta") return;
    showCounts([...this.#all.values()].map((subagent) => subagent.state.textContent));
  }

  /**
   * The newest goes on top, and those that have ended fold away.
   * @param {Background} event
   */
  #add(event) {
    const list = byId("subagent-list");
    list.querySelector(".empty")?.remove();
    for (const older of this.#all.values())
      older.node.open &&= older.state.textContent === "running";
    const subagent = new Subagent(this.session, event);
    this.#all.set(event.task_id, subagent);
    list.prepend(subagent.node);
  }
}

class Subagent {
  state = element("span", "state");
  #timeline = element("ol", "timeline");
  #output = element("div", "output");
  /** @type {Map<string, ToolCard>} */
  #cards = new Map();
  /** What it has said in this step. */
  #text = "";

  /** @param {string} session @param {Background} event */
  constructor(session, event) {
    this.session = session;
    this.started = Date.parse(event.created_at);
    const url = address(session, `/subagents/${encodeURIComponent(event.task_id)}/cancel`);
    this.cancel = button("Cancel", () => json("POST", url));
    const summary = element("summary", "", element("strong", "grow", event.label), this.state);
    this.node = element("details", "card subagent", summary, element("p", "note", event.data.task));
    this.node.append(element("h4", "", "Timeline"), this.#timeline);
    this.node.append(
      element("h4", "", "Output"),
      element("div", "tail", this.#output),
      this.cancel,
    );
    this.node.open = true;
    setState(this.state, "running");
    this.#log(event, "Started");
  }

  /** @param {Background} event */
  show(event) {
    const { data } = event;
    if (event.event === "subagent_delta") {
      this.#write(this.#text + data.delta);
    } else if (event.event === "subagent_tool_call_started") {
      const card = new ToolCard(data);
      this.#cards.set(data.id, card);
      this.#fileWords(event);
      this.#log(event, card.node);
    } else if (event.event === "subagent_tool_call_finished") {
      this.#cards.get(data.id)?.finish(data);
    } else if (event.event === "subagent_iteration_completed") {
      this.#log(event, `Step ${data.iteration} ended`);
    } else {
      this.#end(event, ENDINGS[event.event]);
    }
  }

  /** @param {Background} event @param {string} state */
  #end(event, state) {
    const { content, error, usage } = event.data;
    setState(this.state, state);
    this.cancel.remove();
    for (const card of this.#cards.values()) card.abandon();
    if (content) this.#write(content);
    const cost = usage?.total_tokens ? `, after ${count(usage.total_tokens, "token")}` : "";
    const word = state[0].toUpperCase() + state.slice(1);
    this.#log(event, state === "failed" ? `${word}${cost}: ${error}` : word + cost);
  }

  /**
   * What it said before a call moves from the output to the timeline.
   * @param {Background} event
   */
  #fileWords(event) {
    if (this.#text.trim()) this.#log(event, element("div", "words", this.#text.trim()));
    this.#write("");
  }

  /** @param {string} text */
  #write(text) {
    this.#text = text;
    render(this.#output, { text, session: this.session });
  }

  /** @param {Background} event @param {Node | string} entry */
  #log(event, entry) {
    const seconds = Math.round((Date.parse(event.created_at) - this.started) / 1000);
    const time = element(
      "time",
      "",
      `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
    );
    time.dateTime = event.created_at;
    this.#timeline.append(element("li", "", time, entry));
  }
}
