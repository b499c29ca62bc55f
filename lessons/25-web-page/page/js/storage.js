// What this browser remembers: drafts, widths and the theme.

class Store {
  /**
   * Storage can be turned off, or be full. Then a value lasts only until the page is closed.
   * @type {Map<string, string | null>}
   */
  #unsaved = new Map();

  /** @param {"localStorage" | "sessionStorage"} place */
  constructor(place) {
    this.place = place;
  }

  /** @param {string} name */
  get(name) {
    try {
      return this.#unsaved.get(name) ?? window[this.place].getItem(`miniagent.${name}`);
    } catch {
      return null;
    }
  }

  /** @param {string} name @param {string | null} value null forgets it */
  set(name, value) {
    try {
      if (value === null) window[this.place].removeItem(`miniagent.${name}`);
      else window[this.place].setItem(`miniagent.${name}`, value);
      this.#unsaved.delete(name);
    } catch {
      this.#unsaved.set(name, value);
    }
  }
}

const forAllTabs = new Store("localStorage");
/** It outlives a reload, but not the tab. */
export const forThisTab = new Store("sessionStorage");

/** @param {string} name */
export function recall(name) {
  return forAllTabs.get(name) ?? "";
}

/** @param {string} name @param {string} value "" forgets it */
export function remember(name, value) {
  forAllTabs.set(name, value || null);
}
