// A scripted model behind the OpenAI protocol, on loopback. Like a strict provider, it refuses a
// conversation whose roles do not alternate.

import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";

/**
 * @typedef {{role: string, content: string | null}} Message
 * @typedef {{last: string, task: string, isResult: boolean, hasTools: boolean}} Asked
 * @typedef {object} Reply
 * @property {string} [say]
 * @property {Promise<string>} [rest] more words, which the reply waits for after `say`
 * @property {[string, object][]} [calls] each tool's name and arguments
 * @property {boolean} [hang] the reply never ends
 * @property {boolean} [cutShort]
 * @property {number} [status] an HTTP error in place of a reply
 * @property {number} [retryAfter] seconds
 * @typedef {(asked: Asked) => Reply | Promise<Reply>} Script
 */

/** Every reply reports these, so that a test can add them up. */
const USAGE = { prompt_tokens: 100, completion_tokens: 10 };

export class Model {
  /**
   * The messages of each request so far.
   * @type {Message[][]}
   */
  requests = [];
  url = "";
  #server = http.createServer((request, response) => this.#answer(request, response));

  /** @param {Script} script */
  constructor(script) {
    this.script = script;
  }

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    this.url = `http://127.0.0.1:${port}/v1`;
  }

  stop() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** @param {http.IncomingMessage} request @param {http.ServerResponse} response */
  async #answer(request, response) {
    /** @type {{messages: Message[], tools?: object[]}} */
    const { messages, tools } = JSON.parse(await readText(request));
    this.requests.push(messages);
    if (!alternates(messages)) return fail(response, { status: 400, say: "roles must alternate" });

    const reply = await this.script({
      last: messages.at(-1)?.content ?? "",
      task: messages.findLast(({ role }) => role === "user")?.content ?? "",
      isResult: messages.at(-1)?.role === "tool",
      hasTools: tools !== undefined,
    });
    if (reply.status) fail(response, reply);
    else await stream(response, reply);
  }
}

/** @param {Message[]} messages */
function alternates(messages) {
  const roles = messages.map(({ role }) => role).join(" ");
  return !/user user|tool user|assistant assistant/.test(roles);
}

/** @param {http.ServerResponse} response @param {Reply} reply */
function fail(response, { status = 500, say, retryAfter }) {
  response.writeHead(status, retryAfter ? { "Retry-After": retryAfter } : {});
  response.end(JSON.stringify({ error: { message: say } }));
}

/** @param {http.ServerResponse} response @param {Reply} reply */
async function stream(response, { say, rest, calls = [], hang, cutShort }) {
  /** @param {object} chunk */
  const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  if (say) send({ choices: [{ delta: { content: say } }] });
  if (rest) send({ choices: [{ delta: { content: await rest } }] });
  if (hang) return;

  for (const [index, [name, values]] of calls.entries()) {
    const call = { index, type: "function", function: { name, arguments: JSON.stringify(values) } };
    send({ choices: [{ delta: { tool_calls: [call] } }] });
  }
  send({ choices: [{ delta: {}, finish_reason: cutShort ? "length" : "stop" }], usage: USAGE });
  response.end("data: [DONE]\n\n");
}

/** Words for a reply's `rest`. The reply stays open until the test calls `release`. */
export class HeldWords {
  /** @type {(words: string) => void} */
  release = () => {};
  /** @type {Promise<string>} */
  words = new Promise((resolve) => (this.release = resolve));
}

/**
 * A script that makes these calls for any task, and then says "Finished."
 * @param {...[string, object]} calls
 * @returns {Script}
 */
export function callsThenFinish(...calls) {
  return ({ isResult }) => (isResult ? { say: "Finished." } : { calls });
}

/**
 * A script in which "Go" starts the subagent "Clerk", and `child` plays that subagent.
 * @param {Script} child
 * @returns {Script}
 */
export function withSubagent(child) {
  return (asked) => {
    if (asked.task === "Count the tins") return child(asked);
    if (asked.last !== "Go") return { say: asked.isResult ? "Started." : "Noted." };
    return { calls: [["spawn", { task: "Count the tins", label: "Clerk" }]] };
  };
}
