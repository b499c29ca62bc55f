// Runs inside the page. A text model cannot point, so `read` gives each thing that can be clicked
// or typed in a number, and `click` and `type` take that number.

/**
 * Any node of the page. Its tag decides which other properties it has, such as `options`.
 * @typedef {HTMLElement & Record<string, any>} PageNode
 */

/**
 * @param {"read" | "pause" | "click" | "type"} action
 * @param {number} number
 * @param {string} text
 */
async function act(action, number, text) {
  const CONTROLS = `a[href], button, input, select, textarea, summary, [onclick], [role=button],
    [role=link], [role=tab], [role=menuitem], [contenteditable=true], [contenteditable=""]`;
  // An element keeps its number for as long as the page is open.
  const numbers = (globalThis[Symbol.for("numbers")] ??= new Map());

  /**
   * Such as `[3 number "Tins" = "2"]`.
   * @param {PageNode} element
   * @returns {string}
   */
  function describe(element) {
    if (!numbers.has(element)) numbers.set(element, numbers.size + 1);
    const kind = { a: "link", input: element.type }[element.localName] ?? element.localName;
    const name = element.ariaLabel || element.placeholder || element.title || element.name || "";
    let words = `${numbers.get(element)} ${kind}`;
    if (element.matches("input, select, textarea")) {
      words += ` ${JSON.stringify(name)} = ${JSON.stringify(valueOf(element))}`;
    } else if (!element.innerText?.trim()) {
      words += ` ${JSON.stringify(name || element.querySelector("img")?.alt || "")}`;
    }
    if (element.options) words += ` of ${JSON.stringify([...element.options].map((o) => o.text))}`;
    return ` [${words}${element.disabled ? " disabled" : ""}] `;
  }

  /**
   * @param {PageNode} field
   * @returns {string | boolean}
   */
  function valueOf(field) {
    if (field.type === "checkbox" || field.type === "radio") return field.checked;
    if (field.type === "password") return "*".repeat(field.value.length);
    return field.selectedOptions?.[0]?.text ?? field.value;
  }

  /**
   * The visible text, with each control's number in its place.
   * @param {PageNode} node
   * @returns {string}
   */
  function textOf(node) {
    if (node.nodeType === Node.TEXT_NODE) {
      return node.parentElement?.closest("pre") ? node.data : node.data.replace(/\s+/g, " ");
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    const { display } = getComputedStyle(node);
    if (display !== "contents" && !node.checkVisibility({ visibilityProperty: true })) return "";
    if (node.matches("br")) return "\n";
    if (node.matches("iframe")) return `\n[a frame, which can be opened: ${node.src}]\n`;
    let inside = node.matches(CONTROLS) ? describe(node) : "";
    if (!node.matches("select, textarea")) {
      const slotted = node.assignedNodes?.() ?? [];
      const children = slotted.length ? slotted : [...(node.shadowRoot ?? node).childNodes];
      inside += children.map(textOf).join("");
    }
    if (display === "table-cell") return `${inside} | `;
    return display.startsWith("inline") || display === "contents" ? inside : `\n${inside}\n`;
  }

  /** @returns {{text: string}} */
  function read() {
    const lines = `${document.title}\n${textOf(document.documentElement)}`.split("\n");
    const tidy = lines.map((line) => line.replace(/ +/g, " ").trim()).filter(Boolean);
    return { text: tidy.join("\n").slice(0, 5_000_000).toWellFormed() };
  }

  /** @param {PageNode} element */
  function click(element) {
    // We have one tab, so a link or form that asks for another is kept in this one.
    for (const opener of [element.closest("a"), element.form]) {
      if (opener?.target === "_blank") opener.target = "_self";
    }
    for (const name of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      const options = { bubbles: true, cancelable: true, composed: true };
      element.dispatchEvent(new PointerEvent(name, options));
    }
  }

  /** @param {PageNode} element */
  function type(element) {
    const typable = !element.matches("[type=file], [type=checkbox], [type=radio], [type=submit]");
    if (element.options) {
      const wanted = text.trim().toLowerCase();
      const option = [...element.options].find((o) => o.text.toLowerCase() === wanted);
      if (!option) throw new Error(`${describe(element).trim()} has no such option`);
      option.selected = true;
    } else if (element.isContentEditable) {
      element.textContent = text;
    } else if (element.matches("input, textarea") && typable && !element.readOnly) {
      const before = element.value;
      element.value = text;
      // A number or date field silently drops what it cannot read.
      if (text && !element.value) {
        element.value = before;
        throw new Error(`that is not a ${element.type}. Write it like 12.5, 2030-01-31 or 14:30`);
      }
    } else {
      throw new Error(`element ${number} takes no text. Click it, or choose another`);
    }
    for (const name of ["input", "change"]) {
      element.dispatchEvent(new Event(name, { bubbles: true, composed: true }));
    }
  }

  if (action === "read") return read();
  if (action === "pause") return new Promise((resolve) => setTimeout(resolve, 100));
  const element = [...numbers.keys()][number - 1];
  if (!element?.isConnected) throw new Error(`the page has no element ${number}. Read it again`);
  if (element.disabled) throw new Error(`element ${number} is disabled`);
  element.scrollIntoView({ block: "center" });
  element.focus();
  return action === "click" ? click(element) : type(element);
}
