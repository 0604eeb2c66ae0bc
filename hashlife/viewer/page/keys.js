// The keyboard's shortcuts. A *control* is a button or a text field in layout.html, which names its
// own keys in `data-keys`, as in "Z Ctrl+Z". A *strip* is a bar that is shown only at times, such
// as the one with the buttons for a selection.
//
// `root` is the viewer's outermost element, and `send` sends Python an event, as a list of words.

const KEY_LABELS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

// The help lists the controls in this order. Each goes with the first selector that it matches.
const HELP_ORDER = [
  ".play",
  "footer *",
  "[data-event='view in']",
  "[data-event='view out']",
  "[data-event^=view]",
  "[data-event^=pointer]",
  "[data-event^=cells]",
  "[data-event^=piece]",
  "*",
];

// Returns the name of a pressed key as `data-keys` spells it, or "" if it is not for the viewer.
function keyName(event) {
  const isCharacter = event.key.length === 1;
  let key = event.key;
  if (key === " ") key = "Space";
  else if (isCharacter) key = key.toUpperCase();

  // Shift with Z is the other common key for Redo.
  if (key === "Z" && event.shiftKey) return "Ctrl+Y";
  // Keys such as Alt with an arrow are the browser's own.
  if (event.altKey && !isCharacter) return "";
  // The Command key counts as Ctrl. Ctrl with Alt does not, because that is how Windows reports
  // AltGr, with which many keyboards type brackets.
  if (event.metaKey || (event.ctrlKey && !event.altKey)) return `Ctrl+${key}`;
  if (key === "Tab" && event.shiftKey) return "Shift+Tab";
  return key;
}

function keysOf(control) {
  return control.dataset.keys.split(" ");
}

function keyLabel(key) {
  return KEY_LABELS[key] ?? key;
}

// Returns every control that has keys, in the order of the help.
function controlsWithKeys(root) {
  const all = [...root.querySelectorAll("[data-keys]")];
  const groups = HELP_ORDER.map((selector) => all.filter((control) => control.matches(selector)));
  return [...new Set(groups.flat())];
}

function listKeysInHelp(root, controls) {
  // Some buttons are in two strips. The rows are kept by title, so that each is listed only once.
  const rowsByTitle = new Map();
  for (const control of controls) {
    const term = element("dt");
    term.append(...keysOf(control).map((key) => element("kbd", keyLabel(key))));
    const row = element("div");
    row.append(term, element("dd", control.title));
    rowsByTitle.set(control.title, row);
  }
  root.querySelector(".keys").prepend(...rowsByTitle.values());
}

function nameKeyInTooltip(control) {
  // A button that shows only a symbol needs words for a screen reader.
  if (control.textContent.length === 1) control.ariaLabel = control.title;
  const [mainKey] = keysOf(control);
  control.title += ` (${keyLabel(mainKey)})`;
}

// Returns the control that a key would operate now, if any. A control in a strip counts only while
// its strip is shown, and then comes before any other.
function controlFor(key, controls) {
  const candidates = controls.filter((control) => keysOf(control).includes(key));
  const isInStrip = (control) => control.closest(".strip") !== null;
  const isVisible = (control) => control.offsetParent !== null;
  return (
    candidates.find((control) => isInStrip(control) && isVisible(control)) ??
    candidates.find((control) => !isInStrip(control))
  );
}

// Returns whether a key already has a use where the focus is, which a shortcut must not take over.
function hasOwnUse(key, focused) {
  if (isTextField(focused)) return true;
  if (focused.matches("button") && ["Enter", "Space", "Tab"].includes(key)) return true;
  const hasSelectedText = !document.getSelection().isCollapsed;
  return key === "Ctrl+C" && hasSelectedText;
}

// Shows the keys in the help and in the tooltips, and makes them work.
function watchKeys(root, send) {
  const controls = controlsWithKeys(root);
  listKeysInHelp(root, controls);
  controls.forEach(nameKeyInTooltip);

  root.onkeydown = (event) => {
    const key = keyName(event);
    const control = controlFor(key, controls);
    if (key === "Escape") {
      send(["escape"]);
      focusPicture(root);
    } else if (!control || hasOwnUse(key, event.target)) {
      return;
    } else if (control.dataset.event) {
      send(control.dataset.event.split(" "));
    } else {
      // A control with no event is a text field.
      control.focus();
      control.select();
    }
    event.preventDefault();
    event.stopPropagation();
  };
}
