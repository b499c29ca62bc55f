// The subagent panel. It is built from stored events alone, so a reload rebuilds it exactly.

import { address, json } from "./api.js";
import { ToolCard, setState, tokens } from "./cards.js";
import { button, byId, count, element } from "./dom.js";
import { render } from "./render.js";

/** @import {Background} from "./api.js" */

/** @type {Record<string, string>} */
const ENDINGS = {
  subagent_completed: "done",
  subagent_failed: "failed",
  subagent_cancelled: "cancelled",
};

export class SubagentPanel {
  /** @type {Map<string, Subagent>} */
  #all = new Map();

  /** @param {string} session */
  constructor(session) {
    this.session = session;
    const hint = "No subagents yet. When the agent hands a task to one, you can watch it here.";
    byId("subagent-list").replaceChildren(element("p", "empty", hint));
    this.#showCounts();
  }

  isBusy() {
    return [...this.#all.values()].some((subagent) => !subagent.ending);
  }

  /** @param {Background[]} events */
  update(events) {
    if (events.length === 0) return;
    for (const event of events) {
      if (event.event === "subagent_spawned") this.#add(event);
      else this.#all.get(event.data.subagent?.task_id ?? event.task_id)?.show(event);
    }
    for (const subagent of this.#all.values()) subagent.showState();
    this.#showCounts();
  }

  /**
   * The newest goes on top, and those that have ended fold away.
   * @param {Background} event
   */
  #add(event) {
    const list = byId("subagent-list");
    list.querySelector(".empty")?.remove();
    for (const older of this.#all.values()) {
      if (older.ending) older.node.open = false;
    }
    const subagent = new Subagent(this.session, event);
    this.#all.set(event.task_id, subagent);
    list.prepend(subagent.node);
  }

  #showCounts() {
    const states = [...this.#all.values()].map((subagent) => subagent.state());
    const parts = [];
    for (const state of ["waiting", "running", "done", "unfinished", "failed", "cancelled"]) {
      const number = states.filter((other) => other === state).length;
      if (number > 0) parts.push(`${number} ${state}`);
    }
    byId("subagent-counts").textContent = parts.join(" · ");
    for (const badge of document.querySelectorAll(".tabs .count")) {
      badge.toggleAttribute("hidden", states.length === 0);
      badge.classList.toggle("busy", this.isBusy());
      badge.textContent = String(states.length);
    }
  }
}

class Subagent {
  /** How it ended, or "" while it works. */
  ending = "";
  #state = element("span", "state");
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
    /** The file names in its words start from here. */
    this.folder = `${event.data.folder ?? `subagents/${event.task_id}`}/`;

    const url = address(session, `/subagents/${encodeURIComponent(event.task_id)}/cancel`);
    this.cancel = button("Cancel", () => json("POST", url));
    const summary = element("summary", "", element("strong", "grow", event.label), this.#state);
    const task = element("div", "task", element("p", "note", event.data.task), this.cancel);
    const work = element("div", "", element("h4", "", "Timeline"), this.#timeline);
    work.append(element("h4", "", "Output"), this.#output);
    this.node = element("details", "card subagent working", summary, task);
    this.node.append(element("div", "tail", work));
    this.node.open = true;
    this.#log(event, "Started");
  }

  state() {
    return this.ending || (this.#callsThatAre("waiting") > 0 ? "waiting" : "running");
  }

  /** An answer alone does not mean that the work was done, so refused calls are named. */
  showState() {
    const refused = this.#callsThatAre("refused");
    if (this.ending === "done" && refused > 0) {
      setState(this.#state, "refused", `ended, ${count(refused, "call")} refused`);
    } else {
      setState(this.#state, this.state());
    }
    // No call of a step starts while another waits for its answer.
    const mayRun = this.state() === "running";
    for (const card of this.#cards.values()) {
      if (mayRun) card.advance("running");
      else if (card.state === "running") card.advance("queued");
    }
  }

  /** @param {Background} event */
  show(event) {
    const { data } = event;
    switch (event.event) {
      case "subagent_delta":
        return this.#write(this.#text + data.delta);
      case "subagent_tool_call_started":
        return this.#addCall(event);
      case "subagent_approval_requested":
        return this.#cards.get(data.id)?.asked(data);
      case "subagent_approval_resolved":
        return this.#cards.get(data.id)?.answered(data);
      case "subagent_tool_call_finished":
        return this.#cards.get(data.id)?.finish(data);
      case "subagent_iteration_completed":
        return this.#log(event, `Step ${data.iteration} ended`);
    }
    if (event.event in ENDINGS) this.#end(event);
  }

  /** @param {string} state */
  #callsThatAre(state) {
    return [...this.#cards.values()].filter((card) => card.state === state).length;
  }

  /** @param {Background} event */
  #addCall(event) {
    // What it said before a call moves from the output to the timeline.
    if (this.#text.trim()) this.#log(event, element("div", "words", this.#text.trim()));
    this.#write("");

    const card = new ToolCard(event.data);
    this.#cards.set(event.data.id, card);
    this.#log(event, card.node);
  }

  /** @param {Background} event */
  #end(event) {
    const { content, error, usage, stop_reason: reason } = event.data;
    // A step that began reports all its calls, unless the server died during it.
    const unknown = reason === "interrupted" && this.state() === "running";
    for (const card of this.#cards.values()) card.advance(unknown ? "interrupted" : "not run");

    this.ending = reason === "max_iterations" ? "unfinished" : ENDINGS[event.event];
    this.cancel.remove();
    this.node.classList.remove("working");
    if (content) this.#write(content);

    const cost = tokens(usage) && `, after ${tokens(usage)}`;
    const word = this.ending[0].toUpperCase() + this.ending.slice(1);
    this.#log(event, this.ending === "failed" ? `${word}${cost}: ${error}` : word + cost);
  }

  /** @param {string} text */
  #write(text) {
    this.#text = text;
    render(this.#output, { text, session: this.session, folder: this.folder });
  }

  /** @param {Background} event @param {Node | string} entry */
  #log(event, entry) {
    const seconds = Math.round((Date.parse(event.created_at) - this.started) / 1000);
    const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const time = element("time", "", clock);
    time.dateTime = event.created_at;
    this.#timeline.append(element("li", "", time, entry));
  }
}
