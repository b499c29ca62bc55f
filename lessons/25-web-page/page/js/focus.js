// Keeps the keyboard's place. When the focused element is removed or hidden, a browser drops the
// focus, and Tab starts again from the top. Here it goes to the nearest useful place instead.
// In index.html, `data-focus` names that place for each part of the page.

/** @type {HTMLElement | undefined} */
let focused;
/**
 * Selectors for where to go from `focused`, the nearest first.
 * @type {string[]}
 */
let places = [];

/** @param {FocusEvent} event */
function note({ target }) {
  if (!(target instanceof HTMLElement)) return;
  focused = target;
  places = [];
  for (let part = target.parentElement; part; part = part.parentElement) {
    if (part.dataset.focus) places.push(...part.dataset.focus.split(","));
  }
}

function restore() {
  if (!focused || !document.hasFocus()) return;
  const active = document.activeElement;
  if (active !== document.body && active?.checkVisibility()) return;

  for (const place of [focused, ...places.map((selector) => document.querySelector(selector))]) {
    if (place instanceof HTMLElement && place.checkVisibility()) {
      place.focus({ preventScroll: true });
      return;
    }
  }
}

export function setUpFocus() {
  document.addEventListener("focusin", note);
  // A click on plain text gives up the focus on purpose.
  document.addEventListener("pointerdown", () => (focused = undefined));
  new MutationObserver(restore).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden", "open", "data-view", "data-tab"],
  });
}
