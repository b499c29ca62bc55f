// The page's own yes-or-no questions. They wait in a queue, so one answer is for one question.

import { settle } from "./clicks.js";
import { byId } from "./dom.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
let lastAnswer = Promise.resolve(false);

/** @param {string} question @param {string} verb the text of the button that says yes */
export function ask(question, verb) {
  lastAnswer = lastAnswer.then(() => show(question, verb));
  return lastAnswer;
}

/** @param {string} question @param {string} verb @returns {Promise<boolean>} */
function show(question, verb) {
  byId("question-text").textContent = question;
  byId("question-yes").textContent = verb;
  settle(byId("question-yes"));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
