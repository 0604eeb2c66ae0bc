// The mouse, the wheel and fingers, as events in the picture's pixels.

// A notch of a wheel is one zoom, and so is this much of a touchpad's smooth scrolling.
const WHEEL_PIXELS = 50;
const PINCH_WHEEL_GAIN = 4;

function watchGestures(canvas, send) {
  const fingers = new Map();
  let pinch = null;
  let rolled = 0;

  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [Math.floor(event.clientX - left), Math.floor(event.clientY - top)];
  };
  const spread = () => {
    const [[x0, y0], [x1, y1]] = fingers.values();
    return { x: (x0 + x1) >> 1, y: (y0 + y1) >> 1, length: Math.hypot(x1 - x0, y1 - y0) || 1 };
  };

  function followPinch() {
    const { x, y, length } = spread();
    send(["view", "pan", pinch.x - x, pinch.y - y]);
    Object.assign(pinch, { x, y });
    for (; length > pinch.length * 1.5; pinch.length *= 2) send(["view", "in", x, y]);
    for (; length < pinch.length / 1.5; pinch.length /= 2) send(["view", "out", x, y]);
  }

  canvas.onpointerdown = (event) => {
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixelOf(event));
    if (fingers.size === 1) {
      const manner = event.button ? "aside" : event.shiftKey ? "extend" : "plain";
      send(["pointer", "press", ...pixelOf(event), manner]);
    } else {
      send(["pointer", "leave"]);
      pinch = spread();
    }
  };
  canvas.onpointermove = (event) => {
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, pixelOf(event));
    if (pinch) followPinch();
    else send(["pointer", "at", ...pixelOf(event)]);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    pinch = fingers.size > 1 ? spread() : null;
    send(["pointer", "release"]);
  };
  canvas.oncontextmenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  canvas.addEventListener("wheel", (event) => {
    // In a notebook, the wheel scrolls the page until the viewer has been clicked.
    if (canvas.closest(".in-notebook:not(:focus-within)")) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_PIXELS : 1);
    rolled = (rolled * pixels > 0 ? rolled : 0) + pixels * (event.ctrlKey ? PINCH_WHEEL_GAIN : 1);
    if (Math.abs(rolled) < WHEEL_PIXELS) return;
    send(["view", rolled < 0 ? "in" : "out", ...pixelOf(event)]);
    rolled = 0;
  }, { passive: false });
}
