// Buttons, keys, fields and files, as events.

const KEY_LABELS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
const HELP_ORDER = [
  ".play", ":is(footer *)", "[data-event='view in']", "[data-event='view out']",
  "[data-event^=view]", "[data-event^=pointer]", "[data-event^=cells]", "[data-event^=piece]", "",
];

function keyOf(event) {
  const key = event.key === " " ? "Space" : event.key.length > 1 ? event.key : event.key.toUpperCase();
  // Many keyboards type brackets with AltGr, which Windows reports as Ctrl and Alt.
  const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
  if (key === "Z" && event.shiftKey) return "Ctrl+Y";
  if (event.altKey && event.key.length > 1) return "";
  return (isCommand ? "Ctrl+" : key === "Tab" && event.shiftKey ? "Shift+" : "") + key;
}

// Gives each key's controls, having named the keys in their tooltips and in the help.
function listKeys(root) {
  const controls = new Map();
  const rows = new Map();
  for (const control of new Set(HELP_ORDER.flatMap((area) => [...root.querySelectorAll(`[data-keys]${area}`)]))) {
    const keys = control.dataset.keys.split(" ");
    const labels = keys.map((key) => KEY_LABELS[key] ?? key);
    const [row, term] = [element("div", ""), element("dt", "")];
    term.append(...labels.map((label) => element("kbd", label)));
    row.append(term, element("dd", control.title));
    rows.set(control.title, row);
    if (control.textContent.length === 1) control.ariaLabel = control.title;
    control.title += ` (${labels[0]})`;
    for (const key of keys) controls.set(key, [...(controls.get(key) ?? []), control]);
  }
  root.querySelector(".keys").prepend(...rows.values());
  return controls;
}

// A strip's keys count only while it is shown, and then come first.
function controlFor(candidates = []) {
  const isInStrip = (control) => control.closest(".strip");
  return candidates.find((c) => isInStrip(c) && c.offsetParent) ?? candidates.find((c) => !isInStrip(c));
}

function listCatalogue(root) {
  const buttons = settings.catalogue.map(({ name, aliases, title, description }) => {
    const button = element("button", title);
    button.append(element("small", description));
    button.dataset.event = `cells catalogue ${name}`;
    button.dataset.words = [name, ...aliases, title, description].join(" ").toLowerCase();
    return button;
  });
  root.querySelector(".catalogue").append(...buttons);
  const search = root.querySelector("[type=search]");
  search.onkeydown = ({ key }) => {
    // A pattern with the words in its name is likelier to be meant than one that mentions them.
    const found = buttons.filter(({ hidden }) => !hidden);
    const named = found.find(({ firstChild }) => firstChild.data.toLowerCase().includes(search.value.toLowerCase()));
    if (key === "Enter") (named ?? found[0])?.click();
  };
  search.oninput = () => {
    const words = search.value.toLowerCase().split(" ");
    for (const button of buttons) button.hidden = !words.every((word) => button.dataset.words.includes(word));
  };
}

function watchControls(root, send) {
  const canvas = root.querySelector("canvas");
  const [emptyTurns, turns] = root.querySelectorAll(".turns");
  emptyTurns.replaceWith(turns.cloneNode(true));
  const controls = listKeys(root);
  const backToPicture = () => canvas.focus({ preventScroll: true });
  const isTyping = (event) => event.target.matches("input, textarea");
  listCatalogue(root);

  root.onclick = (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.event) send(button.dataset.event.split(" "));
    if (button?.dataset.paste) {
      send(["cells", button.dataset.paste], new Blob([root.querySelector("textarea").value]));
    }
    // After a click of the mouse, Enter and Space should not press that button again.
    if (button && (event.detail || button.closest(".panel"))) backToPicture();
  };
  root.onsubmit = (event) => {
    event.preventDefault();
    const fields = [...event.target.querySelectorAll("input")].map((input) => input.value);
    const typedIn = event.target.querySelector("input:focus") ?? event.target.querySelector("input");
    // Otherwise the keys that correct a mistake would be shortcuts, and Backspace would erase cells.
    const onError = () => typedIn.focus();
    send([...event.target.dataset.submit.split(" "), ...fields], null, onError);
    backToPicture();
  };
  root.oninput = ({ target }) => {
    if (target.dataset.change) send([...target.dataset.change.split(" "), target.value]);
  };
  root.onkeydown = (event) => {
    const key = keyOf(event);
    const control = controlFor(controls.get(key));
    const isForButton = event.target.matches("button") && ["Enter", "Space", "Tab"].includes(key);
    const isForText = key === "Ctrl+C" && !document.getSelection().isCollapsed;
    if (key === "Escape") {
      send(["escape"]);
      backToPicture();
    } else if (!control || isTyping(event) || isForButton || isForText) {
      return;
    } else if (control.dataset.event) {
      send(control.dataset.event.split(" "));
    } else {
      control.focus();
      control.select();
    }
    event.preventDefault();
    event.stopPropagation();
  };

  const openFile = (file) => file && send(["cells", "file", file.name], file);
  const chooser = root.querySelector("[type=file]");
  root.querySelector(".choose").onclick = () => chooser.click();
  chooser.onchange = () => {
    openFile(chooser.files[0]);
    chooser.value = "";
  };
  const take = (event, data) => {
    event.preventDefault();
    event.stopPropagation();
    if (data.files.length) openFile(data.files[0]);
    else send(["cells", "paste"], new Blob([data.getData("text/plain")]));
  };
  root.ondragover = (event) => event.preventDefault();
  root.ondrop = (event) => take(event, event.dataTransfer);

  // Browsers differ in the element that they paste to, unless it is a field.
  const onPaste = (event) => {
    const focus = document.activeElement;
    // The Open panel gives the focus to its search field, but text like this is meant as a pattern.
    const isPattern = focus.type === "search" && /[\n!]/.test(event.clipboardData.getData("text/plain"));
    if (root.contains(focus) && (isPattern || !isTyping({ target: focus }))) take(event, event.clipboardData);
  };
  document.addEventListener("paste", onPaste, true);
  return () => document.removeEventListener("paste", onPaste, true);
}
