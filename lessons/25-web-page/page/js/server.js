// What the page says about the server: its model, and what to do when it has gone away.

import { button, byId, element } from "./dom.js";

/**
 * @typedef {{model: {provider: string, name: string}, examples: string[],
 *   server: {data: string, temporary: boolean, workspace: string | null,
 *   command: string | null}}} Capabilities
 */

/**
 * The server that this page first talked to.
 * @type {Capabilities["server"] | undefined}
 */
let first;
/** The one that answered last. */
let latest = first;

/** @param {Capabilities} capabilities */
export function showServer({ model, server }) {
  first ??= server;
  latest = server;

  const standIn = model.provider === "stand-in";
  byId("model").textContent = standIn ? "Stand-in model" : model.name;
  if (standIn) {
    const label =
      "A few fixed rules replace the model here. The tools are real. Add --live for a real model.";
    byId("model").title = byId("welcome-text").textContent = label;
  }

  byId("next-folder").textContent = server.workspace
    ? `This chat will work in ${server.workspace}. Send a message to see its files.`
    : "";

  byId("moved").hidden = first.data === latest.data || first.temporary;
  byId("moved").replaceChildren("The server uses another data folder. ", ...whereChatsAre());
}

/** Each data folder has its own token, so a new token often means another folder. */
export function showSignedOut() {
  if (byId("moved").querySelector("button")) return;
  const signIn = button("Sign in", () => location.reload());
  const news = "The server has another token. Open the address that it printed, or sign in. ";
  byId("moved").replaceChildren(news, ...whereChatsAre(), " ", signIn);
  byId("moved").hidden = false;
}

function whereChatsAre() {
  if (!first || first.temporary) return [];
  return [`Your earlier chats are safe in ${first.data}. `, ...howToStart(first)];
}

/** @param {boolean} offline */
export function showOffline(offline) {
  const banner = byId("offline");
  if (banner.hidden !== offline) return;
  banner.hidden = !offline;
  const chats = latest?.temporary
    ? " Its chats were temporary. Add --data DIR to keep the next ones."
    : " Your chats are saved, and this page will connect again by itself.";
  banner.replaceChildren("The server cannot be reached. ", ...howToStart(latest), chats);
}

/** @param {Capabilities["server"]} [server] */
function howToStart(server) {
  if (!server?.command) return ["Start it again with the same command and flags."];
  return ["Start it again with ", element("code", "", server.command), "."];
}
