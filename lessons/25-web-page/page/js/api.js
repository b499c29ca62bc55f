// Lesson 24's routes, as the page calls them.

/**
 * @typedef {{prompt_tokens: number, completion_tokens: number, total_tokens: number}} Usage
 * @typedef {{session_id: string, title: string, usage: Usage}} Summary
 * @typedef {{id: string, name: string, arguments: unknown, ok?: boolean, result?: string}} Call
 * @typedef {{id: number, role: string, content: string, automatic: boolean, tool_calls: Call[]}}
 *   Message
 * @typedef {{path: string, name: string, type: string, size: number, updated_at: string}} Entry
 * @typedef {{task_id: string, label: string, event: string, data: any, seq: number, created_at:
 *   string}} Background
 */

/** Its message is fit to show to a person. */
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

/** @param {string} method @param {string} url @param {Blob | object} [body] a file, or JSON */
export async function request(method, url, body) {
  /** @type {RequestInit} */
  const options = { method };
  if (body instanceof Blob) {
    options.body = body;
  } else if (body) {
    options.body = JSON.stringify(body);
    options.headers = { "Content-Type": "application/json" };
  }
  const response = await fetch(url, options).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new ApiError(error?.code, error?.message ?? `The server answered ${response.status}.`);
}

/** @param {string} method @param {string} url @param {Blob | object} [body] */
export async function json(method, url, body) {
  return (await request(method, url, body)).json();
}

/**
 * Passes on the named events of a stream until `onEvent` returns true or `signal` aborts. Fails if
 * the stream breaks first, so that the caller decides where to pick up.
 * @param {string} url
 * @param {string[]} names
 * @param {AbortSignal} signal
 * @param {(name: string, data: string) => boolean | void} onEvent
 * @returns {Promise<void>}
 */
export function listen(url, names, signal, onEvent) {
  return new Promise((resolve, reject) => {
    if (signal.aborted) return resolve();
    const source = new EventSource(url);
    /** @param {() => void} settle */
    const close = (settle) => {
      source.close();
      signal.removeEventListener("abort", finish);
      settle();
    };
    const finish = () => close(resolve);
    signal.addEventListener("abort", finish);
    for (const name of new Set([...names, "error"])) {
      source.addEventListener(name, (event) => {
        // The browser's own `error`, for a broken connection, shares its name with the agent's.
        if (!(event instanceof MessageEvent)) close(() => reject(unreachable()));
        else if (onEvent(name, event.data)) finish();
      });
    }
  });
}

/** The wait before trying again. */
export function pause() {
  return new Promise((resolve) => setTimeout(resolve, 1000));
}
