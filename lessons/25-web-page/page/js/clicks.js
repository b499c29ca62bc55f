// One click does one thing. The page changes under the pointer, so the second half of a double
// click could press a button that nobody has read: the next Approve, or Stop in the place of Send.

/** Longer than the gap within a double click, and shorter than reading a question. */
const SETTLE_MS = 600;

/** @type {WeakMap<HTMLElement, ReturnType<typeof setTimeout>>} */
const timers = new WeakMap();

/**
 * Makes buttons that have just appeared ignore every press for a moment, by mouse, finger or key.
 * @param {...HTMLElement} buttons
 */
export function settle(...buttons) {
  for (const button of buttons) {
    // `disabled` would also take the keyboard's focus away.
    button.setAttribute("aria-disabled", "true");
    clearTimeout(timers.get(button));
    const timer = setTimeout(() => button.removeAttribute("aria-disabled"), SETTLE_MS);
    timers.set(button, timer);
  }
}

/** @param {MouseEvent} event */
function dropUnmeantClick(event) {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  // `detail` counts the clicks in a quick series.
  const repeated = event.detail > 1 && !button.hasAttribute("data-repeats");
  if (repeated || button.hasAttribute("aria-disabled")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

export function setUpClicks() {
  // With `capture`, this hears of a click before the button does.
  document.addEventListener("click", dropUnmeantClick, { capture: true });
}
