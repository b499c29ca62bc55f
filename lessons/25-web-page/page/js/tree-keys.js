// The arrow keys in the list of files. The whole list is one stop for Tab, however long it is.

import { byId } from "./dom.js";

const ROWS = "summary, .file";

const tree = byId("tree");

/** @param {Element} row */
function isShown(row) {
  // A folder's own row is inside its `details`, and shows even when that is closed.
  const outside = row.matches("summary") ? row.parentElement?.parentElement : row;
  return !outside?.closest("details:not([open])");
}

function shownRows() {
  return [...tree.querySelectorAll(ROWS)].filter(isShown);
}

/** @param {Element | null | undefined} row */
function setTabStop(row) {
  tree.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  row?.setAttribute("tabindex", "0");
}

/** The row that Tab leads to may have been deleted. */
export function keepTabStop() {
  const row = tree.querySelector('[tabindex="0"]');
  if (!row || !isShown(row)) setTabStop(tree.querySelector(ROWS));
}

/**
 * The row to move to. Right and Left first open and close a folder.
 * @param {Element} row
 * @param {string} key
 */
function destination(row, key) {
  const rows = shownRows();
  const place = rows.indexOf(row);
  const folder = row.matches("summary") ? row.closest("details") : null;
  switch (key) {
    case "ArrowDown":
      return rows[place + 1];
    case "ArrowUp":
      return rows[place - 1];
    case "Home":
      return rows[0];
    case "End":
      return rows.at(-1);
    case "ArrowRight":
      if (folder?.open) return folder.querySelector(`:scope > div :is(${ROWS})`);
      folder?.toggleAttribute("open", true);
      return row;
    default:
      if (!folder?.open) return (folder ?? row).parentElement?.closest("details")?.firstChild;
      folder.open = false;
      return row;
  }
}

export function setUpTreeKeys() {
  tree.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches(ROWS)) setTabStop(target);
  });
  tree.addEventListener("keydown", (event) => {
    const isMove = /^(Arrow|Home$|End$)/.test(event.key) && !event.altKey && !event.metaKey;
    if (!isMove || !(event.target instanceof Element)) return;
    event.preventDefault();
    const next = destination(event.target, event.key);
    if (next instanceof HTMLElement) next.focus();
  });
}
