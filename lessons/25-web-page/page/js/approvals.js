// Consent: the call that waits for an answer, and the kinds of call that are always allowed.

import { address, json } from "./api.js";
import { allArguments, diffView, leadingArguments, spelledOut } from "./call.js";
import { settle } from "./clicks.js";
import { announce, button, byId, count, element, iconButton, isComposing } from "./dom.js";
import { readFromTop } from "./scroll.js";

/** @import {Approvals, Question} from "./api.js" */

let shownQuestion = "";

/**
 * Questions come one at a time, the oldest first, so the card never moves aside for another.
 * @param {string} session
 * @param {Approvals} approvals
 */
export function showApprovals(session, { questions, always }) {
  const [question, ...later] = questions;
  if (!question) {
    byId("approval").replaceChildren();
    readFromTop(undefined);
  } else if (question.approval_id !== shownQuestion) {
    const card = questionCard(session, question);
    byId("approval").replaceChildren(card);
    readFromTop(card);
    announce(`${whoAsks(question)} asks to use ${question.name}.`);
  }
  shownQuestion = question?.approval_id ?? "";

  const more = later.length > 0 ? `${count(later.length, "more question")} after this one` : "";
  byId("approval").querySelector(".later")?.replaceChildren(more);

  byId("always").hidden = always.length === 0;
  byId("always-list").replaceChildren(...always.map((kind) => allowedKind(session, kind)));
}

/** @param {Question} question */
function whoAsks({ subagent }) {
  return subagent ? `The subagent “${subagent.label}”` : "The agent";
}

/**
 * It never takes the keyboard's focus, or an Enter meant for the message box would approve a call.
 * @param {string} session
 * @param {Question} question
 */
function questionCard(session, question) {
  const title = element(
    "strong",
    "",
    spelledOut(`${whoAsks(question)} asks to use ${question.name}`),
  );
  const card = element(
    "div",
    "approval",
    element("header", "", title, element("span", "later note")),
  );
  const folder = question.subagent?.folder ?? ".";
  if (folder !== ".") card.append(element("p", "note", "It works in ", spelledOut(folder)));

  if (question.asked_again) {
    card.append(element("p", "warning", "The file has changed, so the call would now do this."));
  }

  if (question.diff) {
    card.classList.add("change");
    const rest = element("summary", "note", "All arguments");
    card.append(leadingArguments(question.arguments), diffView(question.diff));
    card.append(element("details", "", rest, allArguments(question.arguments)));
  } else {
    card.append(allArguments(question.arguments));
  }

  card.append(answers(session, question));
  return card;
}

/** @param {string} session @param {Question} question */
function answers(session, question) {
  const url = address(session, `/approvals/${encodeURIComponent(question.approval_id)}`);
  const decide = (/** @type {string} */ decision) => () => json("POST", url, { decision });

  const reason = element("input");
  reason.placeholder = reason.ariaLabel = "Or refuse, and say what to do instead";
  const refuse = button("Refuse", () =>
    json("POST", url, { decision: "refuse", message: reason.value.trim() || undefined }),
  );
  reason.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !isComposing(event) && reason.value.trim()) refuse.click();
  });

  const kind = question.kind.slice(0, 60);
  const always = button(`Always allow ${kind}`, decide("always"));
  const buttons = [button("Approve", decide("allow"), "primary"), refuse, always];
  settle(...buttons);
  const note = element("p", "note", whatAlwaysCovers(kind));
  return element("footer", "", element("div", "actions", ...buttons), reason, note);
}

/** @param {string} kind */
function whatAlwaysCovers(kind) {
  const calls = kind === "exec" ? "any command" : `any ${kind} call`;
  return (
    `“Always” lets this chat and its subagents run ${calls} without asking, ` +
    "until you withdraw it or the server restarts."
  );
}

/** @param {string} session @param {string} kind */
function allowedKind(session, kind) {
  const withdraw = () => json("DELETE", address(session, "/always", { kind }));
  const node = element("span", "pill", spelledOut(kind));
  node.append(iconButton("close", `Withdraw always for ${kind}`, withdraw));
  node.title = whatAlwaysCovers(kind);
  return node;
}
