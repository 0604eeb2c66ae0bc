// Showing what Python sends. A pattern's name and comments only ever become text nodes.

const LEAST_ZOOM_FOR_GRID = 8;
const GRID_COLOURS = ["#7f8fb826", "#7f8fb860"];

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function painterOn(canvas) {
  const small = document.createElement("canvas");
  let image = null;

  return ({ size: [columns, rows], corner: [left, top], zoom, palette, tens }, shades) => {
    const colours = new Uint32Array(Uint8Array.from(
      { length: (palette.length / 3) * 4 },
      (_, i) => (i % 4 === 3 ? 255 : palette[(i >> 2) * 3 + (i % 4)]),
    ).buffer);
    if (image?.width !== columns || image?.height !== rows) {
      image = new ImageData(columns, rows);
      Object.assign(small, { width: columns, height: rows });
    }
    const pixels = new Uint32Array(image.data.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = colours[shades[i]];
    small.getContext("2d").putImageData(image, 0, 0);

    const { clientWidth: width, clientHeight: height } = canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(small, left, top, columns * zoom, rows * zoom);
    if (zoom >= LEAST_ZOOM_FOR_GRID) {
      for (let n = 0; n < Math.max(columns, rows); n++) {
        context.fillStyle = GRID_COLOURS[Number(n % 10 === tens[0])];
        context.fillRect(left + n * zoom, 0, 1, height);
        context.fillStyle = GRID_COLOURS[Number(n % 10 === tens[1])];
        context.fillRect(0, top + n * zoom, width, 1);
      }
    }
  };
}

// Rewriting what has not changed would undo the user's selection of its text.
const lastShown = new WeakMap();

function whenChanged(node, value, show) {
  const key = JSON.stringify(value);
  if (lastShown.get(node) !== key) show(value);
  lastShown.set(node, key);
}

// A panel with fields takes the keys while it is open, or typing would run their shortcuts.
function showPart(root, part, isShown) {
  if (part.hidden !== isShown) return;
  const hadFocus = (isShown ? root : part).contains(document.activeElement);
  part.hidden = !isShown;
  if (!hadFocus || matchMedia("(pointer: coarse)").matches) return;
  const next = isShown ? part.querySelector(".first") : root.querySelector("canvas");
  next?.focus({ preventScroll: true });
  next?.select?.();
}

function swatch([state, name, colour]) {
  const button = element("button", name);
  button.dataset.event = `pointer state ${state}`;
  button.style.setProperty("--swatch", `rgb(${colour})`);
  return button;
}

function showStatus(root, status) {
  const each = (selector, visit) => root.querySelectorAll(selector).forEach(visit);
  each("[data-text]", (node) => {
    whenChanged(node, status.texts[node.dataset.text] ?? "", (text) => (node.textContent = text));
  });
  each("[data-value]", (input) => {
    if (document.activeElement !== input) input.value = status.texts[input.dataset.value] ?? "";
  });
  const palette = root.querySelector(".palette");
  whenChanged(palette, status.palette ?? [], (states) => palette.replaceChildren(...states.map(swatch)));
  each("[data-table]", (node) => {
    whenChanged(node, Object.entries(status.tables?.[node.dataset.table] ?? {}), (rows) => {
      node.replaceChildren(
        ...rows.flatMap(([label, text]) => [element("dt", label), element("dd", text)]),
      );
    });
  });
  each("[data-part]", (node) => showPart(root, node, status.shown.includes(node.dataset.part)));
  each(":is(.bar, .row, .palette) [data-event]", (button) => {
    button.ariaPressed = status.pressed.includes(button.dataset.event) ? "true" : null;
    button.disabled = status.disabled.includes(button.dataset.event);
  });

  // The graph is drawn from numbers alone, so it is safe to take as markup.
  const graph = root.querySelector(".graph");
  whenChanged(graph, status.graph ?? "", (svg) => (graph.innerHTML = svg));
  root.querySelector("progress").value = status.progress ?? 0;
  Object.assign(root.dataset, { tool: status.tool, theme: status.theme });

  const outline = root.querySelector(".outline");
  const [left, top, right, bottom] = status.outline ?? [];
  outline.hidden = !status.outline;
  for (const [side, pixels] of Object.entries({ left, top, width: right - left, height: bottom - top })) {
    outline.style[side] = `${pixels}px`;
  }
}

const NOTICE_MILLISECONDS = 5000;

// A message goes once the user has done something else, and a notice after a while in any case.
function messengerIn(root) {
  const strip = root.querySelector(".message");
  let timer = null;
  strip.querySelector("button").onclick = () => (strip.hidden = true);

  return (lines, isError) => {
    clearTimeout(timer);
    strip.hidden = !lines.length;
    strip.classList.toggle("error", isError);
    const sentences = [...new Set(lines)].map((line) => `${line.replace(/\.$/, "")}.`).join(" ");
    strip.firstElementChild.textContent = isError ? `Error: ${sentences}` : sentences;
    if (!isError) timer = setTimeout(() => (strip.hidden = true), NOTICE_MILLISECONDS);
  };
}
