// The panes' widths, which pane is in view, and the theme. This browser remembers them.

import { byId, onClick } from "./dom.js";
import { recall, remember } from "./storage.js";

const LIMITS = { left: { least: 160, share: 0.25 }, right: { least: 240, share: 0.45 } };
const ARROW_STEP = 20;

/** @param {"left" | "right"} side */
function setUpDivider(side) {
  const [divider, pane] = [byId(`${side}-divider`), byId(side)];
  const { least, share } = LIMITS[side];
  /** @param {number} width */
  const show = (width) => {
    if (width > 0) document.body.style.setProperty(`--${side}`, `${width}px`);
    divider.ariaValueNow = String(Math.round((100 * pane.offsetWidth) / innerWidth));
  };
  /** @param {number} wanted */
  const resize = (wanted) => {
    const width = Math.round(Math.max(least, Math.min(wanted, innerWidth * share)));
    show(width);
    remember(side, String(width));
  };
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault(); // or the drag would select text
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (divider.hasPointerCapture(pointerId))
      resize(side === "left" ? clientX : innerWidth - clientX);
  });
  divider.addEventListener("keydown", ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const wider = (key === "ArrowRight") === (side === "left");
    resize(pane.offsetWidth + (wider ? ARROW_STEP : -ARROW_STEP));
  });
  show(Number(recall(side)));
}

/**
 * A narrow screen shows only this view. A wide one uses it to choose the right pane's tab.
 * @param {string} view
 */
export function showView(view) {
  document.body.dataset.view = view;
  // A phone shows one pane, so the list of uploads goes to the one in view.
  if (view === "files") byId("folder").before(byId("uploads"));
  else byId("tray").prepend(byId("uploads"));
  const right = byId("right");
  if (view === "files" || view === "subagents") {
    right.dataset.tab = view;
    remember("tab", view);
  }
  for (const tab of document.querySelectorAll(".tabs button")) {
    const current = right.contains(tab) ? right.dataset.tab : view;
    tab.ariaCurrent = String(tab.getAttribute("data-view") === current);
  }
}

function setUpTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => (dataset.theme = recall("theme") || (system.matches ? "dark" : "light"));
  system.addEventListener("change", apply);
  apply();
  onClick(byId("theme"), () => {
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    remember("theme", dataset.theme);
  });
}

export function setUpLayout() {
  setUpTheme();
  setUpDivider("left");
  setUpDivider("right");
  for (const tab of document.querySelectorAll(".tabs button")) {
    tab.addEventListener("click", () => showView(tab.getAttribute("data-view") ?? "chat"));
  }
  showView(recall("tab") || "files");
  showView("chat");
}
