// Draws one run from its events. They always start at the first, so live and replayed look alike.

import { address, json, listen } from "./api.js";
import { ToolCard, approvalCard, ending, problemCard, setState } from "./cards.js";
import { addSent, focusComposer, setRunning } from "./composer.js";
import { announce, byId, element } from "./dom.js";
import { render } from "./render.js";
import { refreshSessions } from "./sessions.js";
import { append, scrollToEnd, userMessage } from "./transcript.js";

/**
 * @import {Call, Usage} from "./api.js"
 * @typedef {{session: string, signal: AbortSignal, send(message: string): Promise<void>,
 *   filesChanged(): void}} Owner
 */

const EVENTS = /** @type {const} */ ([
  "run_started",
  "delta",
  "tool_call_started",
  "approval_requested",
  "approval_resolved",
  "tool_call_finished",
  "workspace_changed",
  "warning",
  "done",
  "error",
]);

/**
 * Says what the agent is doing, or with "" that it is idle.
 * @param {string} text
 */
export function showActivity(text) {
  setRunning(text !== "");
  byId("working").hidden = text === "";
  byId("working").textContent = text;
}

/**
 * Ends when the run does, and fails if its stream breaks.
 * @param {Owner} owner
 * @param {string} id
 */
export function followRun(owner, id) {
  const run = new Run(owner);
  const url = address(owner.session, "/run/stream", { run_id: id });
  return listen(url, [...EVENTS], owner.signal, (name, data) => {
    run[/** @type {typeof EVENTS[number]} */ (name)](name === "delta" ? data : JSON.parse(data));
    return name === "done" || name === "error";
  });
}

/** One method for each event, under the event's name. */
class Run {
  /** @type {Map<string, ToolCard>} */
  cards = new Map();
  /** @type {HTMLElement | undefined} */
  approval;
  /**
   * The reply that is streaming now.
   * @type {{node: HTMLElement, text: string} | undefined}
   */
  reply;
  /** What the person typed, if a person began this run. */
  message = "";

  /** @param {Owner} owner */
  constructor(owner) {
    this.owner = owner;
  }

  /** @param {{message: string, resumed: boolean}} data */
  run_started({ message, resumed }) {
    for (const stale of document.querySelectorAll(".problem button")) stale.remove();
    append(userMessage(message, resumed));
    showActivity("Working…");
    void refreshSessions();
    if (resumed) return;
    this.message = message;
    addSent(message);
    scrollToEnd();
  }

  /** @param {string} piece */
  delta(piece) {
    this.#write((this.reply?.text ?? "") + piece);
  }

  /** @param {Call} call */
  tool_call_started(call) {
    this.reply = undefined;
    const card = new ToolCard(call);
    this.cards.set(call.id, card);
    append(card.node);
  }

  /** @param {Call & {approval_id: string}} data */
  approval_requested(data) {
    const url = address(this.owner.session, `/approvals/${encodeURIComponent(data.approval_id)}`);
    this.approval = approvalCard(data, (decision) => json("POST", url, { decision }));
    this.#mark(data.id, "waiting");
    append(this.approval);
    showActivity("Waiting for your answer");
    announce(`The agent asks to use ${data.name}.`);
    scrollToEnd();
  }

  /** @param {{id: string, decision: string}} data */
  approval_resolved({ id, decision }) {
    if (this.approval?.contains(document.activeElement)) focusComposer();
    this.approval?.remove();
    this.#mark(id, decision === "refuse" ? "refused" : "running");
    showActivity("Working…");
  }

  /** @param {Call} call */
  tool_call_finished(call) {
    this.cards.get(call.id)?.finish(call);
  }

  workspace_changed() {
    this.owner.filesChanged();
  }

  /** @param {{message: string}} data */
  warning({ message }) {
    append(element("p", "note", message));
  }

  /** @param {{content: string, stop_reason: string, usage: Usage}} data */
  done({ content, stop_reason: reason, usage }) {
    // Streamed words are provisional, so the answer replaces them. A stopped run keeps what it has.
    if (reason === "completed") this.#write(content);
    else append(element("p", "note", content));
    append(ending(this.reply?.text ?? "", usage));
    this.#end(content);
  }

  /** @param {{message: string}} data */
  error({ message }) {
    append(problemCard(message, this.message ? () => this.owner.send(this.message) : undefined));
    this.#end(message);
  }

  /** @param {string} text */
  #write(text) {
    this.reply ??= { node: element("div", "assistant"), text };
    this.reply.text = text;
    if (text.trim() === "") return;
    if (!this.reply.node.isConnected) append(this.reply.node);
    render(this.reply.node, { text, session: this.owner.session });
  }

  /** @param {string} id @param {string} state */
  #mark(id, state) {
    const card = this.cards.get(id);
    if (card) setState(card.state, state);
  }

  /** @param {string} lastWords */
  #end(lastWords) {
    this.approval?.remove();
    for (const card of this.cards.values()) card.abandon();
    showActivity("");
    announce(lastWords);
    void refreshSessions();
  }
}
