// The page's one connection, on which it hears of every change. It is a WebSocket: a browser
// allows a server only six ordinary connections, and streams in a few tabs would use them all.

import { hasCode, json, pause } from "./api.js";
import { showOffline, showServer, showSignedOut } from "./server.js";

/**
 * @import {Approvals, Background, Command, Entry, Summary} from "./api.js"
 * @typedef {{sessions?: Summary[], entries?: Entry[], events?: Background[],
 *   approvals?: Approvals, commands?: Command[],
 *   error?: {code: string, message: string}}} Update
 */

const RETRY_MS = 1000;

/**
 * Passes on all that has happened in a session, and then each change, until `signal` aborts.
 * After a broken connection it goes on from where it was, so nothing is lost or doubled.
 * @param {string} session "" watches only the list of chats
 * @param {AbortSignal} signal
 * @param {(update: Update) => void} onUpdate
 */
export async function watch(session, signal, onUpdate) {
  const place = { session_id: session, after_entry: "0", after_seq: "0" };
  while (!signal.aborted) {
    await listen(`/watch?${new URLSearchParams(place)}`, signal, (update) => {
      place.after_entry = String(update.entries?.at(-1)?.id ?? place.after_entry);
      place.after_seq = String(update.events?.at(-1)?.seq ?? place.after_seq);
      showOffline(false);
      onUpdate(update);
    });
    await waitForServer(signal);
  }
}

/**
 * Ends when the socket closes.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(update: Update) => void} onUpdate
 */
function listen(path, signal, onUpdate) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + path);
  socket.addEventListener("message", ({ data }) => onUpdate(JSON.parse(data)), { signal });
  signal.addEventListener("abort", () => socket.close());
  return new Promise((resolve) => socket.addEventListener("close", resolve));
}

/**
 * A socket never says why it failed, so this asks with an ordinary request.
 * @param {AbortSignal} signal
 */
async function waitForServer(signal) {
  while (!signal.aborted) {
    await pause(RETRY_MS);
    try {
      return showServer(await json("GET", "/capabilities"));
    } catch (error) {
      const signedOut = hasCode(error, "TOKEN_REQUIRED");
      showOffline(!signedOut);
      if (signedOut) showSignedOut();
    }
  }
}
