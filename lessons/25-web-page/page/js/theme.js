// Not a module: a module runs after the first paint, and a dark page would flash white.

try {
  const theme = localStorage.getItem("miniagent.theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage is turned off, so the page follows the system's theme.
}
