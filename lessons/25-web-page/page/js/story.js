// Draws a chat from the entries of its log. A live entry and a stored one are the same thing, so
// a reload shows what you saw.

import { address, json } from "./api.js";
import { ToolCard, ending, planCard, problemCard, resultsCard } from "./cards.js";
import { element } from "./dom.js";
import { render } from "./render.js";

/** @import {Call, Entry, Usage} from "./api.js" */

export class Story {
  /** What the agent is doing, or "" between runs. */
  activity = "";
  /** @type {Map<string, ToolCard>} */
  #cards = new Map();
  /**
   * The reply that is streaming now.
   * @type {{node: HTMLElement, text: string} | undefined}
   */
  #streaming;
  #lastReply = "";

  /** @param {string} session @param {HTMLElement} place where to draw */
  constructor(session, place) {
    this.session = session;
    this.place = place;
  }

  /** @param {Entry} entry */
  add({ event, data }) {
    // A line of progress, such as a wait, lasts until something else happens.
    if (this.activity) this.activity = event === "progress" ? data.message : "Working…";

    switch (event) {
      case "run_started":
        return this.#begin(data);
      case "plan":
        return this.place.append(planCard(data.steps));
      case "results":
        return this.place.append(resultsCard(data.text));
      case "delta":
        return this.#write((this.#streaming?.text ?? "") + data.text);
      case "reply":
        return this.#finishReply(data.text);
      case "tool_call_started":
        return this.#addCall(data);
      case "approval_requested":
        return this.#cards.get(data.id)?.asked(data);
      case "approval_resolved":
        if (data.message) this.place.append(element("div", "user reason", data.message));
        return this.#cards.get(data.id)?.answered(data);
      case "tool_call_running":
        return this.#cards.get(data.id)?.advance("running");
      case "tool_call_finished":
        return this.#cards.get(data.id)?.finish(data);
      case "warning":
        return this.place.append(element("p", "note warning", data.message));
      case "undone":
        return this.place.append(element("p", "note undone", data.message));
      case "done":
        return this.#done(data);
      case "error":
        return this.#failed(data);
    }
  }

  /** Only the last run can be tried again. */
  removeRetryButtons() {
    for (const stale of this.place.querySelectorAll(".problem button")) stale.remove();
  }

  /** @param {{message: string, resumed: boolean, retry: boolean}} run */
  #begin({ message, resumed, retry }) {
    this.removeRetryButtons();
    this.#cards.clear();
    this.#streaming = undefined;
    this.#lastReply = "";
    this.activity = "Working…";
    if (retry) return; // its message is on the page already
    this.place.append(resumed ? resultsCard(message) : element("div", "user", message));
  }

  /** @param {string} text */
  #write(text) {
    this.#streaming ??= { node: element("div", "assistant"), text };
    this.#streaming.text = this.#lastReply = text;
    const { node } = this.#streaming;
    if (text.trim() === "") return node.remove();
    if (!node.parentNode) this.place.append(node);
    render(node, { text, session: this.session });
  }

  /**
   * Streamed words are provisional, so the whole reply replaces them.
   * @param {string} text
   */
  #finishReply(text) {
    this.#write(text);
    this.#streaming = undefined;
  }

  /** @param {Call} call */
  #addCall(call) {
    const card = new ToolCard(call);
    this.#cards.set(call.id, card);
    this.#lastReply = "";
    this.place.append(card.node);
  }

  /** @param {{content: string, stop_reason: string, usage?: Usage}} reply */
  #done({ content, stop_reason: reason, usage }) {
    if (reason !== "completed") this.place.append(element("p", "note", content));
    this.#end(usage);
  }

  /** @param {{message: string, usage?: Usage}} error */
  #failed({ message, usage }) {
    const retry = () => json("POST", address(this.session, "/retry"));
    this.place.append(problemCard(message, retry));
    this.#end(usage);
  }

  /** @param {Usage} [usage] */
  #end(usage) {
    this.place.append(ending(this.#lastReply, usage));
    // A result that has not come by now never will.
    for (const card of this.#cards.values()) {
      card.advance(card.state === "running" ? "stopped" : "not run");
    }
    this.activity = "";
  }
}
