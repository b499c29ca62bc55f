// The stored messages of a chat, and keeping the newest words in view.

import { ToolCard, ending, resultsCard } from "./cards.js";
import { byId, element, onClick } from "./dom.js";
import { render } from "./render.js";

/** @import {Message} from "./api.js" */

/** A long chat opens as fast as a short one, because only this many are drawn at a time. */
const PAGE = 60;

const [scroller, transcript] = [byId("scroller"), byId("transcript")];
/** @type {{session: string, messages: Message[]}} */
let undrawn = { session: "", messages: [] };
/** Whether the reader is at the end. If they have scrolled up to read, the page holds still. */
let atEnd = true;

/** @param {...HTMLElement} nodes */
export function append(...nodes) {
  byId("welcome").hidden = true;
  transcript.append(...nodes);
}

export function scrollToEnd() {
  atEnd = true;
  scroller.scrollTop = scroller.scrollHeight;
}

/** @param {string} text @param {boolean} automatic */
export function userMessage(text, automatic) {
  return automatic ? resultsCard(text) : element("div", "user", text);
}

/** @param {string} session @param {Message[]} messages */
export function showMessages(session, messages) {
  undrawn = { session, messages: [...messages] };
  transcript.replaceChildren();
  byId("welcome").hidden = messages.length > 0;
  drawEarlier();
  scrollToEnd();
}

function drawEarlier() {
  const page = undrawn.messages.splice(-PAGE);
  transcript.prepend(...page.flatMap((message) => nodesOf(undrawn.session, message)));
  byId("earlier").hidden = undrawn.messages.length === 0;
}

/** @param {string} session @param {Message} message */
function nodesOf(session, { role, content, automatic, tool_calls: calls }) {
  if (role === "user") return [userMessage(content, automatic)];
  /** @type {HTMLElement[]} */
  const nodes = [];
  if (content.trim()) {
    const words = element("div", "assistant");
    render(words, { text: content, session });
    nodes.push(words);
  }
  for (const call of calls) {
    const card = new ToolCard(call);
    card.finish(call);
    nodes.push(card.node);
  }
  return calls.length > 0 ? nodes : [...nodes, ending(content)];
}

export function setUpTranscript() {
  let lastTop = 0;
  scroller.addEventListener("scroll", () => {
    const below = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
    // Growing text also moves the end away, so only a move upwards counts as leaving it.
    atEnd = below < 30 || (atEnd && scroller.scrollTop >= lastTop);
    lastTop = scroller.scrollTop;
  });
  const sizes = new ResizeObserver(() => atEnd && scrollToEnd());
  for (const node of [transcript, scroller, byId("working")]) sizes.observe(node);
  onClick(byId("earlier"), () => {
    const first = transcript.firstElementChild;
    atEnd = false;
    drawEarlier();
    first?.scrollIntoView({ block: "center" });
  });
}
