// Showing what Python sends: frames, the status and messages.
//
// Throughout, `root` is the element that holds one whole viewer.
//
// A pattern's name and comments may come from any file, so they only ever become text nodes.

// Lines are drawn between the cells once a cell is this many pixels wide.
const LEAST_ZOOM_FOR_LINES = 8;
const LINE_COLOUR = "#7f8fb826";
const BOLD_LINE_COLOUR = "#7f8fb860";

const NOTICE_MILLISECONDS = 5000;

function element(tag, text = "") {
  const node = document.createElement(tag);
  node.textContent = text;
  return node;
}

function isTextField(node) {
  return node.matches("input, textarea");
}

function focusPicture(root) {
  root.querySelector("canvas").focus({ preventScroll: true });
}

// Returns a function that paints a frame on the canvas. A frame, which frame.py makes, is a layout
// and some bytes. The bytes are a grid of `layout.size`, row by row, and each is the index of a
// colour in `layout.palette`. Each is drawn as a square `layout.zoom` pixels wide, and the grid's
// top left is at the pixel `layout.corner`.
function painterOn(canvas) {
  // A frame is first drawn here, with a pixel for each byte, and is then enlarged.
  const smallCanvas = document.createElement("canvas");
  let image = null;

  return function paint(layout, bytes) {
    const [columns, rows] = layout.size;
    if (image?.width !== columns || image?.height !== rows) {
      image = new ImageData(columns, rows);
      smallCanvas.width = columns;
      smallCanvas.height = rows;
    }
    const colours = coloursAsPixels(layout.palette);
    const pixels = new Uint32Array(image.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = colours[bytes[i]];
    smallCanvas.getContext("2d").putImageData(image, 0, 0);

    if (canvas.width !== canvas.clientWidth || canvas.height !== canvas.clientHeight) {
      canvas.width = canvas.clientWidth;
      canvas.height = canvas.clientHeight;
    }
    const [left, top] = layout.corner;
    const context = canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(smallCanvas, left, top, columns * layout.zoom, rows * layout.zoom);
    if (layout.zoom >= LEAST_ZOOM_FOR_LINES) drawLinesBetweenCells(context, layout);
  };
}

// Turns a flat list of red, green and blue into an opaque pixel of 32 bits for each colour.
function coloursAsPixels(palette) {
  const channels = [];
  for (let i = 0; i < palette.length; i += 3) {
    channels.push(palette[i], palette[i + 1], palette[i + 2], 255);
  }
  return new Uint32Array(Uint8Array.from(channels).buffer);
}

// The second argument is a frame's layout. Each pass of the loop draws the line to the left of
// column n, and the line above row n.
function drawLinesBetweenCells(context, { size, corner, zoom, boldLineSpacing, firstBoldLines }) {
  const [left, top] = corner;
  const [firstBoldColumn, firstBoldRow] = firstBoldLines;
  for (let n = 0; n < Math.max(...size); n++) {
    context.fillStyle = n % boldLineSpacing === firstBoldColumn ? BOLD_LINE_COLOUR : LINE_COLOUR;
    context.fillRect(left + n * zoom, 0, 1, context.canvas.height);
    context.fillStyle = n % boldLineSpacing === firstBoldRow ? BOLD_LINE_COLOUR : LINE_COLOUR;
    context.fillRect(0, top + n * zoom, context.canvas.width, 1);
  }
}

// Shows a status, whose keys status.py describes.
function showStatus(root, status) {
  showTexts(root, status.texts);
  showPalette(root, status.palette ?? []);
  showTables(root, status.tables ?? {});
  for (const part of root.querySelectorAll("[data-part]")) {
    showPart(root, part, status.shown.includes(part.dataset.part));
  }
  for (const button of root.querySelectorAll(":is(.bar, .row, .palette) [data-event]")) {
    button.ariaPressed = status.pressed.includes(button.dataset.event) ? "true" : null;
    button.disabled = status.disabled.includes(button.dataset.event);
  }
  showGraph(root, status.graph ?? "");
  showOutline(root, status.outline);
  root.querySelector("progress").value = status.progress ?? 0;
  root.dataset.tool = status.tool;
  root.dataset.theme = status.theme;
}

// This has the JSON of what each element was last given to show.
const lastShown = new WeakMap();

// Notes the value that an element is to show, and returns whether it differs from the last one.
// To rewrite what has not changed would undo the user's selection of its text.
function isNewFor(node, value) {
  const json = JSON.stringify(value);
  const isNew = lastShown.get(node) !== json;
  lastShown.set(node, json);
  return isNew;
}

function showTexts(root, texts) {
  for (const node of root.querySelectorAll("[data-text]")) {
    const text = texts[node.dataset.text] ?? "";
    if (isNewFor(node, text)) node.textContent = text;
  }
  for (const field of root.querySelectorAll("[data-value]")) {
    if (document.activeElement !== field) field.value = texts[field.dataset.value] ?? "";
  }
}

function showPalette(root, states) {
  const palette = root.querySelector(".palette");
  if (isNewFor(palette, states)) palette.replaceChildren(...states.map(stateButton));
}

function stateButton([state, name, colour]) {
  const button = element("button", name);
  button.dataset.event = `pointer state ${state}`;
  button.style.setProperty("--swatch", `rgb(${colour})`);
  return button;
}

function showTables(root, tables) {
  for (const list of root.querySelectorAll("[data-table]")) {
    const rows = Object.entries(tables[list.dataset.table] ?? {});
    if (!isNewFor(list, rows)) continue;
    list.replaceChildren();
    for (const [label, text] of rows) list.append(element("dt", label), element("dd", text));
  }
}

// Shows or hides a part of the page, such as a panel. If the part has a field of the class `first`,
// that field takes the focus when the part opens, as otherwise typing would run keyboard shortcuts.
function showPart(root, part, isShown) {
  const wasShown = !part.hidden;
  if (isShown === wasShown) return;
  const focused = document.activeElement;
  part.hidden = !isShown;

  // On a touch screen, the focus in a field would bring up a keyboard over the picture.
  if (matchMedia("(pointer: coarse)").matches) return;
  if (isShown && root.contains(focused)) {
    const field = part.querySelector(".first");
    field?.focus({ preventScroll: true });
    field?.select();
  } else if (!isShown && part.contains(focused)) {
    focusPicture(root);
  }
}

function showGraph(root, svg) {
  const graph = root.querySelector(".graph");
  // The graph is drawn from numbers alone, so it is safe to take as markup.
  if (isNewFor(graph, svg)) graph.innerHTML = svg;
}

// Outlines the selection, or the cells that the pointer carries. The edges are in pixels.
function showOutline(root, edges) {
  const outline = root.querySelector(".outline");
  outline.hidden = !edges;
  if (!edges) return;
  const [left, top, right, bottom] = edges;
  outline.style.left = `${left}px`;
  outline.style.top = `${top}px`;
  outline.style.width = `${right - left}px`;
  outline.style.height = `${bottom - top}px`;
}

// The strip for messages. An error stays until it is hidden, and a notice goes after a while.
class MessageStrip {
  constructor(root) {
    this.strip = root.querySelector(".message");
    this.timer = null;
    this.strip.querySelector("button").onclick = () => this.hide();
  }

  showErrors(messages) {
    this.show(`Error: ${asSentences(messages)}`);
    this.strip.classList.add("error");
  }

  showNotices(messages) {
    this.show(asSentences(messages));
    this.strip.classList.remove("error");
    this.timer = setTimeout(() => this.hide(), NOTICE_MILLISECONDS);
  }

  show(text) {
    clearTimeout(this.timer);
    this.strip.firstElementChild.textContent = text;
    this.strip.hidden = false;
  }

  hide() {
    this.strip.hidden = true;
  }
}

// Joins messages into one text, with each said once and ended by a full stop.
function asSentences(messages) {
  const distinct = [...new Set(messages)];
  return distinct.map((message) => (message.endsWith(".") ? message : `${message}.`)).join(" ");
}
