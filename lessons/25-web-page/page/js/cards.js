// What a transcript shows besides words: tool calls, approvals, errors and the cost of a run.

import { button, copyButton, count, element } from "./dom.js";

/** @import {Call, Usage} from "./api.js" */

/** @param {HTMLElement} node @param {string} state */
export function setState(node, state) {
  node.textContent = node.dataset.state = state;
}

/**
 * Marks that are unseen, or turn text around, could make a command look like another one.
 * @param {unknown} value
 */
function asText(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  const unseen = /[\u200b\u202a-\u202e\u2066-\u2069]/g;
  return text.replace(unseen, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

/**
 * A model's broken JSON arrives as a string.
 * @param {unknown} values
 * @returns {[string, unknown][]}
 */
function entriesOf(values) {
  return values && typeof values === "object" ? Object.entries(values) : [["text", values ?? ""]];
}

/** @param {unknown} values */
function fields(values) {
  const list = element("dl", "fields");
  for (const [name, value] of entriesOf(values)) {
    list.append(element("dt", "", asText(name)), element("dd", "", asText(value)));
  }
  return list;
}

/**
 * `write · notes.md · …`: what is done, and to what, come first.
 * @param {unknown} values
 */
function gist(values) {
  const leading = ["action", "command", "label", "path", "filename"];
  const first = entriesOf(values).filter(([name]) => leading.includes(name));
  const others = entriesOf(values).filter(([name]) => !leading.includes(name));
  return [...first, ...others].map(([, value]) => asText(value).slice(0, 200)).join(" · ");
}

/** One line that unfolds into a call's arguments and result. */
export class ToolCard {
  /** @param {Call} call */
  constructor(call) {
    this.state = element("span", "state");
    const summary = element("summary", "", element("strong", "", call.name));
    summary.append(element("span", "grow", gist(call.arguments)), this.state);
    this.node = element("details", "card tool", summary, element("h4", "", "Arguments"));
    this.node.append(fields(call.arguments));
    setState(this.state, "running");
  }

  /** @param {Call} call */
  finish({ ok, result }) {
    if (this.state.dataset.state !== "refused") setState(this.state, ok ? "done" : "failed");
    this.node.append(element("h4", "", "Result"), element("pre", "", result || "(nothing)"));
  }

  /** The run has ended, so a result that has not come never will. */
  abandon() {
    if (!this.node.querySelector("pre")) setState(this.state, "stopped");
  }
}

/**
 * It never takes the keyboard's focus, or an Enter meant for the message box would approve a call.
 * @param {Call} call
 * @param {(decision: string) => Promise<unknown>} decide
 */
export function approvalCard(call, decide) {
  // "Always" covers one `action` of a tool that has several.
  const action = entriesOf(call.arguments).find(([name]) => name === "action")?.[1];
  const scope = typeof action === "string" ? `${call.name} ${action.slice(0, 30)}` : call.name;
  const always = button(`Always allow ${scope}`, () => decide("always"));
  always.title = "In this chat, until the server restarts";
  const actions = element(
    "div",
    "actions",
    button("Approve", () => decide("allow"), "primary"),
  );
  actions.append(
    button("Refuse", () => decide("refuse")),
    always,
  );
  const question = element("strong", "", `Let the agent use ${call.name}?`);
  return element("div", "approval", question, fields(call.arguments), actions);
}

/** @param {string} message @param {() => Promise<void>} [retry] */
export function problemCard(message, retry) {
  const card = element("div", "problem", element("strong", "", "The agent could not finish"));
  const advice = "Your chat is saved. If you change a setting in .env, start the server again.";
  card.append(element("p", "", message), element("p", "note", advice));
  if (retry) card.append(button("Try again", retry));
  return card;
}

/**
 * What the agent was told when subagents ended. No person typed it.
 * @param {string} text
 */
export function resultsCard(text) {
  const summary = element("summary", "", element("span", "grow", "Results from subagents"));
  return element("details", "card results", summary, element("pre", "", text));
}

/**
 * The line under an answer.
 * @param {string} answer
 * @param {Usage} [usage]
 */
export function ending(answer, usage) {
  const line = element("div", "ending");
  if (answer.trim() !== "") line.append(copyButton("Copy answer", () => answer));
  if (usage?.total_tokens) {
    const [read, written] = [usage.prompt_tokens, usage.completion_tokens];
    const parts = `${read.toLocaleString("en")} in, ${written.toLocaleString("en")} out`;
    line.append(`${count(usage.total_tokens, "token")} (${parts})`);
  }
  return line;
}
