// What has been typed and not sent. Each tab has its own draft for each chat. The browser also
// keeps the drafts of all tabs, so that closing a tab loses nothing.

import { forThisTab, recall, remember } from "./storage.js";

/** Nobody can type this character. */
const BETWEEN = "\0";

/**
 * A tab that has not typed in this chat starts with the newest draft of any tab.
 * @param {string} session
 */
export function draftOf(session) {
  return forThisTab.get(`draft.${session}`) ?? allDrafts(session).at(-1) ?? "";
}

/**
 * @param {string} session
 * @param {string} text
 * @param {string} [old] what it replaces
 */
export function saveDraft(session, text, old = draftOf(session)) {
  const others = allDrafts(session).filter((draft) => draft !== old);
  remember(`draft.${session}`, (text ? [...others, text] : others).join(BETWEEN));
  forThisTab.set(`draft.${session}`, text);
}

/** @param {string} session */
export function forgetDrafts(session) {
  remember(`draft.${session}`, "");
}

/** @param {string} session */
function allDrafts(session) {
  return recall(`draft.${session}`).split(BETWEEN).filter(Boolean);
}
