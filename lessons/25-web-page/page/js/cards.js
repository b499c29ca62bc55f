// What a transcript shows besides words: tool calls, plans, errors and the cost of a run.

import { allArguments, diffView, oneLine, spelledOut } from "./call.js";
import { button, copyButton, count, element } from "./dom.js";

/** @import {Call, Question, Result, Usage} from "./api.js" */

/**
 * @param {HTMLElement} node
 * @param {string} state gives the colour
 * @param {string} [text] if there is more to say than the state
 */
export function setState(node, state, text = state) {
  node.dataset.state = state;
  node.textContent = text;
}

/** The states of a call that has not ended. */
const UNFINISHED = ["queued", "waiting", "approved", "running"];

/** One line that unfolds into a call's arguments and result. */
export class ToolCard {
  #state = element("span", "state");

  /** @param {Call} call */
  constructor(call) {
    const name = element("strong", "", spelledOut(call.name));
    const line = element("span", "grow", oneLine(call.arguments));
    this.node = element("details", "card tool", element("summary", "", name, line, this.#state));
    this.node.append(element("h4", "", "Arguments"), allArguments(call.arguments));
    setState(this.#state, "queued");
  }

  get state() {
    return this.#state.dataset.state ?? "";
  }

  /**
   * Changes the state, unless the call has ended.
   * @param {string} state
   */
  advance(state) {
    if (UNFINISHED.includes(this.state)) setState(this.#state, state);
  }

  /** @param {Question} question */
  asked({ diff }) {
    if (diff)
      this.node.querySelector(".fields")?.after(element("h4", "", "Change"), diffView(diff));
    this.advance("waiting");
  }

  /** @param {{decision: string, stopped: boolean}} answer */
  answered({ decision, stopped }) {
    if (stopped) this.advance("not run");
    else this.advance(decision === "refuse" ? "refused" : "approved");
  }

  /** @param {Result} result */
  finish({ state, failure, result }) {
    setState(this.#state, state, failure ? `${state}: ${failure}` : state);
    this.node.append(element("h4", "", "Result"), element("pre", "", result || "(nothing)"));
  }
}

/** @param {string} message @param {() => Promise<unknown>} [retry] */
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

/** @param {string[]} steps */
export function planCard(steps) {
  const summary = element("summary", "", element("span", "grow", "The agent’s plan"));
  const list = element("ol", "", ...steps.map((step) => element("li", "", step)));
  const card = element("details", "card plan", summary, list);
  card.open = true;
  return card;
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
    const read = usage.prompt_tokens.toLocaleString("en");
    const written = usage.completion_tokens.toLocaleString("en");
    line.append(`${tokens(usage)} (${read} in, ${written} out)`);
  }
  return line;
}

/**
 * A provider does not report the tokens of a stopped reply, so the server estimates them.
 * @param {Usage} [usage]
 */
export function tokens(usage) {
  if (!usage?.total_tokens) return "";
  return (usage.estimated ? "about " : "") + count(usage.total_tokens, "token");
}
