// A call's arguments, shown so that a person can judge them.

import { count, element } from "./dom.js";

/** What is done, and to what, come before the other arguments. */
const LEADING = ["action", "path", "source", "destination", "command", "label"];
/** The server sorts the arguments by name, which would put an edit's new text before the old. */
const ORDER = [...LEADING, "old_text", "new_text"];

/**
 * Characters that show nothing, look like a space, or turn text around. They could make a command
 * look like another one. The brackets make `split` keep each of them.
 */
const INVISIBLE = /((?![ \n\t])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/**
 * Text in which each invisible character is spelled out, such as U+202E.
 * @param {string} text
 */
export function spelledOut(text) {
  const shown = element("span");
  for (const [index, piece] of text.split(INVISIBLE).entries()) {
    shown.append(index % 2 === 0 ? piece : element("mark", "", codeOf(piece)));
  }
  return shown;
}

/** @param {string} character */
function codeOf(character) {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `U+${digits.padStart(4, "0")}`;
}

/**
 * Each argument's name and text. A model's broken JSON arrives as one string.
 * @param {unknown} values
 * @returns {[string, string][]}
 */
function inOrder(values) {
  if (!values || typeof values !== "object") return [["text", String(values ?? "")]];
  const rank = (/** @type {string} */ name) =>
    ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length;
  return Object.entries(values)
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([name, value]) => [name, asText(value)]);
}

/** @param {unknown} value */
function asText(value) {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** @param {[string, string][]} pairs */
function list(pairs) {
  const node = element("dl", "fields");
  for (const [name, text] of pairs) {
    const term = element("dt", "", spelledOut(name));
    const lines = text.split("\n").length;
    if (lines > 3) term.append(element("small", "", count(lines, "line")));
    node.append(term, element("dd", "", spelledOut(text)));
  }
  return node;
}

/** @param {unknown} values */
export function allArguments(values) {
  return list(inOrder(values));
}

/** @param {unknown} values */
export function leadingArguments(values) {
  return list(inOrder(values).filter(([name]) => LEADING.includes(name)));
}

/**
 * `notes.md · …`
 * @param {unknown} values
 */
export function oneLine(values) {
  const texts = inOrder(values).map(([, text]) => text.slice(0, 200));
  return spelledOut(texts.join(" · "));
}

/** @param {string} diff in the unified format */
export function diffView(diff) {
  const node = element("div", "diff");
  const lines = diff.replace(/\r?\n$/, "").split(/\r?\n/);
  for (const [index, line] of lines.entries()) {
    const namesFile = headerStartsAt(lines, index) || headerStartsAt(lines, index - 1);
    node.append(element("div", namesFile ? "place" : kindOfLine(line), spelledOut(line)));
  }
  return node;
}

/**
 * Two lines, `--- old name` and `+++ new name`, come before a file's first `@@`. They are not a
 * removed line and an added line.
 * @param {string[]} lines
 * @param {number} index
 */
function headerStartsAt(lines, index) {
  return ["--- ", "+++ ", "@@"].every((start, offset) => lines[index + offset]?.startsWith(start));
}

/** @param {string} line */
function kindOfLine(line) {
  if (line.startsWith("@@")) return "place";
  if (line.startsWith("+")) return "added";
  if (line.startsWith("-")) return "removed";
  return "";
}
