// Keeps the newest words in view, unless the reader has scrolled up.

import { byId } from "./dom.js";

const MARGIN = 8;

const scroller = byId("scroller");
let following = true;
/**
 * A question whose first line must stay in view until the reader scrolls on.
 * @type {HTMLElement | undefined}
 */
let unread;

function wantedTop() {
  const end = scroller.scrollHeight - scroller.clientHeight;
  return unread ? Math.min(end, unread.offsetTop - MARGIN) : end;
}

export function follow() {
  following = true;
  scroller.scrollTop = wantedTop();
}

export function holdStill() {
  following = false;
}

/**
 * Brings a question into view. One that is taller than the screen is shown from its start.
 * @param {HTMLElement | undefined} question
 */
export function readFromTop(question) {
  const hadQuestion = unread !== undefined;
  unread = question;
  if (question || (hadQuestion && following)) follow();
}

export function setUpScroll() {
  let lastTop = 0;
  scroller.addEventListener("scroll", () => {
    const top = scroller.scrollTop;
    if (unread && top > wantedTop() + MARGIN) {
      unread = undefined;
      following = false;
    }
    // Growing text also moves the end away, so only a move upwards counts as leaving it.
    following = wantedTop() - top < 30 || (following && top >= lastTop);
    lastTop = top;
  });
  const sizes = new ResizeObserver(() => following && follow());
  for (const id of ["scroller", "transcript", "approval", "working"]) sizes.observe(byId(id));
}
