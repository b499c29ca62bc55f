// The commands that go on in the background, each with a button that ends it.

import { address, json } from "./api.js";
import { spelledOut } from "./call.js";
import { setState } from "./cards.js";
import { settle } from "./clicks.js";
import { button, byId, element } from "./dom.js";

/** @import {Command} from "./api.js" */

/** @param {string} session @param {Command[]} commands */
export function showCommands(session, commands) {
  byId("commands").replaceChildren(...commands.map((command) => row(session, command)));
}

/** @param {string} session @param {Command} command */
function row(session, { id, command }) {
  const line = element("code", "grow", spelledOut(command));
  line.title = command;
  const state = element("span", "state");
  setState(state, "running", "in the background");

  const url = address(session, `/commands/${encodeURIComponent(id)}`);
  const end = button("End", () => json("DELETE", url));
  settle(end); // it may be where another command's button was
  return element("li", "", line, state, end);
}
