// What this browser remembers: drafts, widths and the theme.

/**
 * Storage can be turned off, or be full. Then a value lasts only until the page is closed.
 * @type {Map<string, string>}
 */
const unsaved = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(`miniagent.${name}`) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} name @param {string} value "" forgets it */
export function remember(name, value) {
  try {
    if (value === "") localStorage.removeItem(`miniagent.${name}`);
    else localStorage.setItem(`miniagent.${name}`, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
