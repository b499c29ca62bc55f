// One open session. The server holds all that is true; this keeps the page in step with it.

import { address, hasCode, json, listen, pause, request } from "./api.js";
import { setSent } from "./composer.js";
import { byId, element, messageOf, toast } from "./dom.js";
import { followRun, showActivity } from "./run.js";
import { SUBAGENT_EVENTS, SubagentPanel } from "./subagents.js";
import { append, showMessages } from "./transcript.js";
import { refreshTree } from "./tree.js";

/** @import {Background, Message} from "./api.js" */

const RUN_BEGINS = ["chat_started", "assistant_started"];

export class Chat {
  #closing = new AbortController();
  signal = this.#closing.signal;
  /** The last background event that has been handled. A reload starts again from 0. */
  #seen = 0;
  /** Runs announced up to this event are among the stored messages that were drawn. */
  #drawnUpTo = 0;
  /** @type {Set<string>} */
  #followed = new Set();
  /** Runs are drawn one after another, however close together they are announced. */
  #queue = Promise.resolve();

  /** @param {string} session */
  constructor(session) {
    this.session = session;
    this.subagents = new SubagentPanel(session);
    /** Resolves once the stored messages are on the page. */
    this.loaded = this.#load().then((run) => {
      if (run) this.#follow(run, Infinity);
      void this.#stayConnected();
    });
  }

  close() {
    this.#closing.abort();
  }

  /**
   * Only starts the run. The page hears of it as it would of a run from another tab.
   * @param {string} message
   */
  async send(message) {
    const response = await request("POST", "/chat/stream", { session_id: this.session, message });
    await response.body?.cancel();
  }

  stop() {
    return json("POST", address(this.session, "/stop"));
  }

  filesChanged() {
    void refreshTree();
  }

  /**
   * Draws the stored messages.
   * @returns {Promise<string | undefined>} the run under way, if any
   */
  async #load() {
    const reply = await this.#fetch("/messages");
    if (!reply) return undefined;
    /** @type {Message[]} */
    const messages = reply.messages.filter(
      (/** @type {Message} */ message) => !reply.run || message.id <= reply.run.after_message_id,
    );
    this.#drawnUpTo = reply.last_seq;
    showMessages(this.session, messages);
    showActivity(reply.run ? "Working…" : "");
    setSent(messages.filter((m) => m.role === "user" && !m.automatic).map((m) => m.content));
    const last = messages.at(-1);
    if (!reply.run && last && (last.role === "user" || last.tool_calls.length > 0)) {
      append(element("p", "note", "This run ended without an answer. Send a message to carry on."));
    }
    return reply.run?.run_id;
  }

  /**
   * Keeps asking while the server is away. Gives `null` if this chat is closed or gone.
   * @param {string} route
   */
  async #fetch(route) {
    while (!this.signal.aborted) {
      try {
        const reply = await json("GET", address(this.session, route));
        byId("offline").hidden = true;
        return this.signal.aborted ? null : reply;
      } catch (error) {
        if (hasCode(error, "UNREACHABLE")) byId("offline").hidden = false;
        else if (!this.signal.aborted) this.#leave(error);
        await pause();
      }
    }
    return null;
  }

  /** @param {unknown} error */
  #leave(error) {
    toast(hasCode(error, "SESSION_NOT_FOUND") ? "That chat no longer exists." : messageOf(error));
    this.close();
    location.replace("#");
  }

  /** @param {string} announced a run's id @param {number} seq of the event that told of it */
  #follow(announced, seq) {
    this.#queue = this.#queue.then(async () => {
      /** @type {string | undefined} */
      let run = announced;
      if (seq <= this.#drawnUpTo || this.#followed.has(run)) return;
      while (run) {
        this.#followed.add(run);
        try {
          return await followRun(this, run);
        } catch {
          // The stream broke, or a newer run has taken this one's place. Start from what is stored.
          await pause();
          run = await this.#load();
        }
      }
    });
  }

  async #stayConnected() {
    while (!this.signal.aborted) {
      const inView = await whileInView();
      const url = address(this.session, "/events/stream", { after_seq: this.#seen });
      const signal = AbortSignal.any([this.signal, inView]);
      try {
        await listen(url, [...SUBAGENT_EVENTS, ...RUN_BEGINS], signal, (_, data) => {
          this.#handle(JSON.parse(data));
        });
      } catch {
        await pause();
        await this.#fetch("/run"); // waits for the server, and finds out if the session has gone
      }
    }
  }

  /** @param {Background} event */
  #handle(event) {
    this.#seen = event.seq;
    if (RUN_BEGINS.includes(event.event)) return this.#follow(event.data.run_id, event.seq);
    this.subagents.show(event);
    const live = event.seq > this.#drawnUpTo;
    if (live && event.event === "subagent_tool_call_finished") this.filesChanged();
  }
}

/**
 * Waits until the tab is in view, and gives a signal for when it no longer is. A browser allows six
 * connections to a server, so a hidden tab must give its stream up.
 */
async function whileInView() {
  const change = () =>
    new Promise((resolve) =>
      document.addEventListener("visibilitychange", resolve, { once: true }),
    );
  while (document.hidden) await change();
  const hidden = new AbortController();
  void change().then(() => hidden.abort());
  return hidden.signal;
}
