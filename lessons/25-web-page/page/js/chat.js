// One open session. The server holds all the state, and this passes each update to its part of
// the page.

import { showApprovals } from "./approvals.js";
import { showCommands } from "./commands.js";
import { addSent, setBusy } from "./composer.js";
import { announce, byId, element, toast } from "./dom.js";
import { follow, holdStill } from "./scroll.js";
import { showSessions } from "./sessions.js";
import { Story } from "./story.js";
import { SubagentPanel } from "./subagents.js";
import { refreshFiles } from "./tree.js";
import { watch } from "./watch.js";

/**
 * @import {Entry} from "./api.js"
 * @import {Update} from "./watch.js"
 */

/** A long chat opens as fast as a short one, because only this many runs are drawn at a time. */
const RUNS_AT_A_TIME = 30;

const CHANGES_FILES = ["tool_call_finished", "subagent_tool_call_finished", "undone"];

const transcript = byId("transcript");

export class Chat {
  #closing = new AbortController();
  #loaded = false;
  #questions = 0;
  #commands = 0;
  /**
   * The entries before the first that is drawn.
   * @type {Entry[]}
   */
  #earlier = [];

  /** @param {string} session "" is a new chat, which the server does not know yet */
  constructor(session) {
    this.session = session;
    this.story = new Story(session, transcript);
    this.subagents = new SubagentPanel(session);

    transcript.replaceChildren();
    showApprovals(session, { questions: [], always: [] });
    showCommands(session, []);
    this.#showState();
    follow();
    void watch(session, this.#closing.signal, (update) => this.#update(update));
  }

  close() {
    this.#closing.abort();
  }

  showEarlier() {
    const first = transcript.firstElementChild;
    const story = new Story(this.session, element("div"));
    for (const entry of takeLastRuns(this.#earlier)) story.add(entry);
    story.removeRetryButtons();

    holdStill();
    transcript.prepend(...story.place.children);
    first?.scrollIntoView({ block: "center" });
    this.#showState();
  }

  /** @param {Update} update */
  #update({ sessions, entries = [], events = [], approvals, commands, error }) {
    if (error) return this.#leave(error);
    if (sessions) showSessions(sessions);

    this.subagents.update(events);
    // A subagent's questions are also among the events, and belong to calls in its own panel.
    this.#draw(entries.filter((entry) => !entry.data.subagent));

    if (approvals) {
      this.#questions = approvals.questions.length;
      showApprovals(this.session, approvals);
    }
    if (commands) {
      this.#commands = commands.length;
      showCommands(this.session, commands);
    }
    const changed = [...entries, ...events].some(({ event }) => CHANGES_FILES.includes(event));
    if (this.#loaded && changed) void refreshFiles();

    this.#loaded = true;
    this.#showState();
  }

  /** @param {Entry[]} entries */
  #draw(entries) {
    for (const { event, data } of entries) {
      if (event === "run_started" && !data.resumed) addSent(data.message);
      if (!this.#loaded) continue;
      if ((event === "run_started" && !data.resumed) || event === "undone") follow();
      if (["done", "error", "undone"].includes(event)) announce(data.content ?? data.message);
    }
    if (!this.#loaded) this.#earlier = entries;
    for (const entry of this.#loaded ? entries : takeLastRuns(this.#earlier)) this.story.add(entry);
  }

  #showState() {
    const knownEmpty = (this.#loaded || !this.session) && transcript.childElementCount === 0;
    byId("welcome").hidden = !knownEmpty;
    byId("earlier").hidden = this.#earlier.length === 0;

    const running = this.story.activity !== "";
    const background = this.subagents.isBusy();
    let activity = this.story.activity || (background ? "Subagents are working…" : "");
    if (this.#questions > 0) activity = "Waiting for your answer";
    byId("working").hidden = activity === "";
    byId("working").textContent = activity;
    byId("undo").hidden = running || !this.session;
    setBusy({ running, background: background || this.#commands > 0 });
  }

  /** @param {{code: string, message: string}} error */
  #leave({ code, message }) {
    toast(code === "SESSION_NOT_FOUND" ? "That chat is not on this server." : message);
    this.close();
    location.replace("#");
  }
}

/**
 * Removes the entries of the last runs from `entries`, and returns them.
 * @param {Entry[]} entries
 */
function takeLastRuns(entries) {
  const starts = [];
  for (const [index, { event, data }] of entries.entries()) {
    if (event === "run_started" && !data.retry) starts.push(index);
  }
  return entries.splice(
    starts.length > RUNS_AT_A_TIME ? starts[starts.length - RUNS_AT_A_TIME] : 0,
  );
}
