// The small drawings on the buttons. Each is an SVG path, to be stroked on a square 20 units wide.

const SYMBOLS = {
  move: "M10 2v16M2 10h16M7.5 4.5 10 2l2.5 2.5M7.5 15.5 10 18l2.5-2.5M4.5 7.5 2 10l2.5 2.5M15.5 7.5 18 10l-2.5 2.5",
  select: "M3 6V3h3M9 3h2M14 3h3v3M17 9v2M17 14v3h-3M11 17H9M6 17H3v-3M3 11V9",
  draw: "M3 17l1-4L14 3l3 3L7 16zM12 5l3 3",
  line: "M6 14l8-8M2.5 14H6v3.5H2.5zM14 2.5h3.5V6H14z",
  erase: "M8 17l-5-5 9-9 6 6-8 8zM7 8l6 6M10 17h7",
  undo: "M7 4 3 8l4 4M3 8h9.5a4 4 0 0 1 0 8H9",
  redo: "M13 4l4 4-4 4M17 8H7.5a4 4 0 0 0 0 8H11",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M8 8h4v4H8z",
  "zoom-in": "M3 9a6 6 0 1 0 12 0A6 6 0 1 0 3 9M13.5 13.5l4 4M6.5 9h5M9 6.5v5",
  "zoom-out": "M3 9a6 6 0 1 0 12 0A6 6 0 1 0 3 9M13.5 13.5l4 4M6.5 9h5",
  reset: "M5 4v12M16 4v12l-8-6z",
  back: "M13 4v12l-8-6z",
  next: "M7 4v12l8-6z",
  step: "M3 5v10l7-5zM11 5v10l7-5z",
  speed: "M4 16a7.5 7.5 0 1 1 12 0M10 12l3.5-4.5",
  plus: "M4 10h12M10 4v12",
  minus: "M4 10h12",
  bolt: "M11 2 4 11.5h5L8.5 18 16 8.5h-5z",
  left: "M16 10H4M9 5l-5 5 5 5",
  right: "M4 10h12M11 5l5 5-5 5",
  up: "M10 16V4M5 9l5-5 5 5",
  down: "M10 4v12M5 11l5 5 5-5",
  "flip-x": "M10 2v16M7 6v9H2zM13 6v9h5z",
  "flip-y": "M2 10h16M6 7h9V2zM6 13h9v5z",
  anticlockwise: "M3.5 3v4.5H8M3.8 7.5A6.7 6.7 0 1 1 4 13",
  clockwise: "M16.5 3v4.5H12M16.2 7.5A6.7 6.7 0 1 0 16 13",
  rewind: "M10 5l-5 5 5 5M15 5l-5 5 5 5",
  advance: "M10 5l5 5-5 5M5 5l5 5-5 5",
  copy: "M7 7h10v10H7zM13 4V3H3v10h1",
  cut: "M6.5 13.5 14 3M13.5 13.5 6 3M3 15a2 2 0 1 0 4 0 2 2 0 1 0-4 0M13 15a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  paste: "M7 4H4v14h12V4h-3M7 2.5h6V6H7z",
  bin: "M3 5.5h14M8 5.5V3h4v2.5M5 5.5 6 17h8l1-11.5",
  more: "M3.5 9.5h1v1h-1zM9.5 9.5h1v1h-1zM15.5 9.5h1v1h-1z",
  swap: "M3 7h13M13 4l3 3-3 3M17 13H4M7 10l-3 3 3 3",
  tick: "M4 10.5l4 4 8-9",
  close: "M5 5l10 10M15 5 5 15",
};

// Returns an SVG element with one path. `viewBox` is the part of the plane that it shows.
function drawing(viewBox, path) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", viewBox);
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", path);
  return svg;
}

// Puts on a button the drawing that its `data-symbol` names.
function drawSymbol(button) {
  // A button that shows only a symbol needs words for a screen reader.
  if (button.textContent === "") button.ariaLabel = button.title;
  button.prepend(drawing("0 0 20 20", SYMBOLS[button.dataset.symbol]));
}

function closeButton(event, title) {
  const button = element("button");
  button.title = title;
  button.className = "close";
  button.dataset.event = event;
  button.dataset.symbol = "close";
  drawSymbol(button);
  return button;
}
