// The keyboard's shortcuts. A *control* is a button or a text field in layout.html, which names its
// own keys in `data-keys`, as in "Z Ctrl+Z". The *toolbar* is the bar under the picture, whose
// buttons are for whatever the user is working with.
//
// `root` is the viewer's outermost element, and `send` sends Python an event, as a list of words.

const ARROWS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };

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
  return key.replace(/Arrow\w+/, (name) => ARROWS[name]);
}

// Adds each control's keys to the list under the heading of its topic.
function listKeysInHelp(root, controls) {
  for (const heading of root.querySelectorAll(".help h3")) {
    const rows = [];
    for (const control of controls) {
      if (control.closest("[data-topic]").dataset.topic !== heading.textContent) continue;
      const term = element("dt");
      term.append(...keysOf(control).map((key) => element("kbd", keyLabel(key))));
      rows.push(term, element("dd", control.title));
    }
    heading.nextElementSibling.append(...rows);
  }
}

function nameKeyInTooltip(control) {
  const [mainKey] = keysOf(control);
  control.title += ` (${keyLabel(mainKey)})`;
}

// Returns the control that a key operates now, if any. A control in the toolbar comes before any
// other while its part of that is shown, and otherwise after them. It still counts then, because the
// reply that will show it may be on its way.
function controlFor(key, controls) {
  const candidates = controls.filter((control) => keysOf(control).includes(key));
  const isInToolbar = (control) => control.closest(".toolbar") !== null;
  const isShown = (control) => control.closest("[data-part][hidden]") === null;
  return (
    candidates.find((control) => isInToolbar(control) && isShown(control)) ??
    candidates.find((control) => !isInToolbar(control)) ??
    candidates[0]
  );
}

// Returns whether a key already has a use where the focus is, which a shortcut must not take over.
function hasOwnUse(key, focused) {
  if (isTextField(focused)) return true;
  if (focused.matches("[type=range]") && (key === "Tab" || key in ARROWS)) return true;
  if (focused.matches("button, summary") && ["Enter", "Space", "Tab"].includes(key)) return true;
  // In a panel, these keys scroll.
  if (focused.closest(".panel") && /^(Page|Arrow)(Up|Down)$/.test(key)) return true;
  const hasSelectedText = !document.getSelection().isCollapsed;
  return key === "Ctrl+C" && hasSelectedText;
}

// Shows the keys in the help and in the tooltips, and makes them work.
function watchKeys(root, send) {
  const controls = [...root.querySelectorAll("[data-keys]")];
  listKeysInHelp(root, controls);
  controls.forEach(nameKeyInTooltip);

  root.onkeydown = (event) => {
    const key = keyName(event);
    // Shift is needed to type some keys, so it counts only where a control asks for it.
    const shifted = event.shiftKey ? controlFor(`Shift+${key}`, controls) : undefined;
    const control = shifted ?? controlFor(key, controls);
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
