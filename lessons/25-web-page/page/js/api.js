// Lesson 24's routes, as the page calls them. Its API.md describes each of these types.

/**
 * @typedef {{prompt_tokens: number, completion_tokens: number, total_tokens: number,
 *   estimated?: boolean}} Usage
 * @typedef {{session_id: string, title: string, state: string, total_usage: Usage,
 *   workspace: string | null}} Summary
 * @typedef {{id: string, name: string, arguments: unknown}} Call
 * @typedef {{id: string, result: string, state: string, failure?: string}} Result
 * @typedef {Call & {approval_id: string, kind: string, diff: string | null,
 *   asked_again?: boolean, subagent: {task_id: string, label: string, folder: string} | null}} Question
 * @typedef {{questions: Question[], always: string[]}} Approvals
 * @typedef {{id: string | number, command: string}} Command
 * @typedef {{id: number, event: string, data: any}} Entry
 * @typedef {{task_id: string, label: string, event: string, data: any, seq: number,
 *   created_at: string}} Background
 * @typedef {{path: string, name: string, type: string, size: number, updated_at: string}} FileInfo
 */

/** Its message can be shown to a person. */
export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error @param {string} code */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

function unreachable() {
  return new ApiError("UNREACHABLE", "The server cannot be reached. Check that it is running.");
}

/** @param {number} status @param {{error?: {code: string, message: string}} | null} body */
function refusal(status, body) {
  const error = body?.error;
  return new ApiError(error?.code ?? "", error?.message ?? `The server answered ${status}.`);
}

/**
 * The address of a session's route. Whatever is in the id or the query stays data.
 * @param {string} session
 * @param {string} [route]
 * @param {Record<string, unknown>} [query]
 */
export function address(session, route = "", query = {}) {
  const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
  const search = pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
  return `/sessions/${encodeURIComponent(session)}${route}${search}`;
}

/** @param {string} method @param {string} url @param {object} [body] sent as JSON */
export async function request(method, url, body) {
  /** @type {RequestInit} */
  const options = { method };
  if (body) {
    options.body = JSON.stringify(body);
    options.headers = { "Content-Type": "application/json" };
  }
  const response = await fetch(url, options).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => null));
}

/** @param {string} method @param {string} url @param {object} [body] */
export async function json(method, url, body) {
  return (await request(method, url, body)).json();
}

/**
 * Sends a file. This uses `XMLHttpRequest`, because `fetch` does not report progress.
 * @param {string} url
 * @param {File} file
 * @param {(bytesSent: number) => void} onProgress
 * @returns {Promise<void>}
 */
export function putFile(url, file, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("PUT", url);
    sending.responseType = "json";
    sending.upload.addEventListener("progress", (event) => onProgress(event.loaded));
    sending.addEventListener("error", () => reject(unreachable()));
    sending.addEventListener("load", () => {
      if (sending.status === 200) resolve();
      else reject(refusal(sending.status, sending.response));
    });
    sending.send(file);
  });
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
