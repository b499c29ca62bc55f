// Small helpers for building the page. A string given to any of them is text, never HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {...(Node | string)} children
 */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * An element of index.html.
 * @param {string} id
 */
export function byId(id) {
  const node = document.getElementById(id);
  if (!node) throw new Error(`index.html has no #${id}`);
  return node;
}

/** @param {string} name one of the symbols in index.html */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const use = document.createElementNS("http://www.w3.org/2000/svg", "use");
  use.setAttribute("href", `#i-${name}`);
  svg.append(use);
  return svg;
}

/**
 * Runs `action` on a click, and shows its failure.
 * @param {HTMLElement} node
 * @param {() => unknown} action
 */
export function onClick(node, action) {
  node.addEventListener("click", () => attempt(action));
}

/** @param {string} text @param {() => unknown} action @param {string} [className] */
export function button(text, action, className) {
  const node = element("button", className, text);
  onClick(node, action);
  return node;
}

/** @param {string} name @param {string} label @param {() => unknown} action */
export function iconButton(name, label, action) {
  const node = button("", action, "icon");
  node.append(icon(name));
  node.title = node.ariaLabel = label;
  return node;
}

/** @param {string} label @param {() => string} text @returns {HTMLElement} */
export function copyButton(label, text) {
  const node = iconButton("copy", label, () => copy(node, text()));
  return node;
}

/** @param {HTMLElement} source the button, which shows a check mark for a moment @param {string} text */
export async function copy(source, text) {
  if (!navigator.clipboard)
    throw new Error("Copying needs localhost or HTTPS. Select the text instead.");
  await navigator.clipboard.writeText(text);
  source.replaceChildren(icon("check"));
  setTimeout(() => source.replaceChildren(icon("copy")), 1200);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs `action`. If it fails, the person is told.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error));
  }
}

/** @param {string} text */
export function toast(text) {
  const node = element("div", "toast", text);
  node.append(iconButton("close", "Dismiss", () => node.remove()));
  placeToasts();
  byId("toasts").append(node);
  setTimeout(() => node.remove(), 10_000);
}

/** An open dialog covers the rest of the page, so messages go inside it. */
export function placeToasts() {
  const front = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
  if (byId("toasts").parentNode !== front) front.append(byId("toasts"));
}

/**
 * Tells a screen reader, which could not read out every streamed word.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer").textContent = text;
}

/**
 * Gives `list` these children. Those that it has already are left alone, so that a long list is
 * quick to update, and a click that has begun on one of them still counts.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} children
 */
export function setChildren(list, children) {
  /** @type {Set<Element>} */
  const wanted = new Set(children);
  for (const old of [...list.children]) {
    if (!wanted.has(old)) old.remove();
  }
  let next = list.firstElementChild;
  for (const child of children) {
    // Moving an element takes the focus from it, so the ones in its way are moved instead.
    while (next && next !== child && child.contains(document.activeElement)) {
      const inTheWay = next;
      next = next.nextElementSibling;
      inTheWay.remove();
    }
    if (child === next) next = next.nextElementSibling;
    else list.insertBefore(child, next);
  }
}

/** @param {number} size */
export function bytes(size) {
  if (size < 1000) return `${size} B`;
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

/**
 * `3 files`.
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * An input method's own Enter, Escape and arrows. Safari marks them only by key code.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}
