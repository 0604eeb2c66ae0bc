// Showing what Python sends: frames and the status.
//
// Throughout, `root` is the element that holds one whole viewer.
//
// A pattern's name and comments may come from any file, so they only ever become text nodes.

function element(tag, text = "") {
  const node = document.createElement(tag);
  node.textContent = text;
  return node;
}

function isTextField(node) {
  return node.matches("input:not([type=range]), textarea");
}

function focusPicture(root) {
  root.querySelector("canvas").focus({ preventScroll: true });
}

// Returns a function that paints a frame on the canvas. A frame is a layout and some bytes, which
// frame.py describes.
function painterOn(canvas) {
  const context = canvas.getContext("2d", { alpha: false });
  let image = null;

  return function paint(layout, bytes) {
    const [width, height] = layout.size;
    if (image?.width !== width || image?.height !== height) {
      image = new ImageData(width, height);
      canvas.width = width;
      canvas.height = height;
    }
    fillPixels(new Uint32Array(image.data.buffer), layout, bytes);
    context.putImageData(image, 0, 0);

    // The canvas keeps this size until the next frame, so that the picture is never stretched.
    const [screenWidth, screenHeight] = layout.screenSize;
    canvas.style.width = `${screenWidth}px`;
    canvas.style.height = `${screenHeight}px`;
    canvas.classList.toggle("fine", width > screenWidth);
  };
}

// Colours each of a frame's different rows where it first occurs, and copies it from there.
function fillPixels(pixels, { size, rows, palette }, bytes) {
  const [width] = size;
  const colours = coloursAsPixels(palette);
  const firstStarts = new Map();
  rows.forEach((index, row) => {
    const start = row * width;
    const earlier = firstStarts.get(index);
    if (earlier === undefined) {
      firstStarts.set(index, start);
      const source = index * width;
      for (let x = 0; x < width; x++) pixels[start + x] = colours[bytes[source + x]];
    } else {
      pixels.copyWithin(start, earlier, earlier + width);
    }
  });
}

// Turns a flat list of red, green and blue into an opaque pixel of 32 bits for each colour.
function coloursAsPixels(palette) {
  const channels = [];
  for (let i = 0; i < palette.length; i += 3) {
    channels.push(palette[i], palette[i + 1], palette[i + 2], 255);
  }
  return new Uint32Array(Uint8Array.from(channels).buffer);
}

// Shows a status, whose keys status.py describes.
function showStatus(root, status) {
  // In play, little but the texts changes from one frame to the next.
  const { texts, ...others } = status;
  showTexts(root, texts);
  if (!isNewFor(root, others)) return;

  showLists(root, status.lists);
  showTables(root, status.tables ?? {});
  for (const part of root.querySelectorAll("[data-part]")) {
    showPart(root, part, status.shown.includes(part.dataset.part));
  }
  for (const button of root.querySelectorAll("[data-event]")) showButton(button, status);
  showGraph(root, status.graph ?? "");
  for (const polygon of root.querySelectorAll(".outline polygon")) {
    polygon.setAttribute("points", (status.outline ?? []).join(" "));
  }
  root.querySelector("progress").value = status.progress ?? 0;
  root.dataset.tool = status.tool;
  root.dataset.theme = status.theme;
}

function showButton(button, { pressed, disabled }) {
  const isPressed = pressed.includes(button.dataset.event);
  const isDisabled = disabled.includes(button.dataset.event);
  if (!isNewFor(button, [isPressed, isDisabled])) return;
  button.ariaPressed = isPressed ? "true" : null;
  // A button that was truly `disabled` would lose the focus, and with it the viewer's keys.
  button.ariaDisabled = isDisabled ? "true" : null;
  // There may be more tabs than the bar has room for, and the one on show must be in sight.
  const tab = button.closest(".tab");
  if (tab && isPressed) tab.parentElement.scrollLeft = tab.offsetLeft;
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
    // A text node is changed and not replaced, as a new node would make the browser match all the
    // style sheet's `:has` rules again, in every frame.
    if (!node.firstChild) node.append(document.createTextNode(""));
    if (node.firstChild.data !== text) node.firstChild.data = text;
  }
  for (const field of root.querySelectorAll("[data-value]")) {
    const text = texts[field.dataset.value] ?? "";
    if (document.activeElement !== field && field.value !== text) field.value = text;
  }
}

function showLists(root, lists) {
  for (const list of root.querySelectorAll("[data-list]")) {
    const buttons = lists[list.dataset.list] ?? [];
    if (!isNewFor(list, buttons)) continue;
    if (list.contains(document.activeElement)) focusPicture(root);
    list.replaceChildren(...buttons.map(listedButton));
    if (list.matches(".choices")) {
      // A zip's patterns must not be hidden by what was last sought in the catalogue.
      root.querySelector("[type=search]").value = "";
      narrowChoices(root);
    }
  }
}

// Makes one of the buttons that lists.py describes.
function listedButton({ label, event, title, swatch, close }) {
  const button = element("button", label);
  button.dataset.event = event;
  if (title) button.title = title;
  if (swatch) button.style.setProperty("--swatch", swatch);
  if (!close) return button;
  const tab = element("span");
  tab.className = "tab";
  tab.append(button, closeButton(close, `Close ${label}`));
  return tab;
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

  if (!isShown && part.contains(focused)) focusPicture(root);
  // On a touch screen, the focus in a field would bring up a keyboard over the picture.
  if (isShown && root.contains(focused) && !matchMedia("(pointer: coarse)").matches) {
    const field = part.querySelector(".first");
    field?.focus({ preventScroll: true });
    field?.select();
  }
}

function showGraph(root, svg) {
  const graph = root.querySelector(".graph");
  // The graph is drawn from numbers alone, so it is safe to take as markup.
  if (isNewFor(graph, svg)) graph.innerHTML = svg;
}
