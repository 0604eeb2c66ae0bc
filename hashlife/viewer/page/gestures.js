// The mouse, the wheel and fingers, turned into events in the picture's pixels.
//
// `send` passes an event to the viewer's Python side. An event is an array, such as
// ["view", "in", x, y]: what it acts on, what is to be done, and then any arguments.

// One zoom takes a notch of a wheel, or this many pixels of a touchpad's smooth scrolling.
const WHEEL_PIXELS_PER_ZOOM = 50;

// A pinch on a touchpad comes as small turns of the wheel with Ctrl held, so those count for more.
const TOUCHPAD_PINCH_GAIN = 4;

// A zoom is by a factor of two. It comes once the fingers' distance has changed by this factor.
const PINCH_FACTOR_TO_ZOOM = 1.5;

function watchGestures(canvas, send) {
  watchPointers(canvas, send);
  watchWheel(canvas, send);
  // The right button moves the view, and so must not open a menu.
  canvas.oncontextmenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
}

// Returns the column and the row of the canvas at which an event took place.
function pixelOf(event, canvas) {
  const { left, top } = canvas.getBoundingClientRect();
  return [Math.floor(event.clientX - left), Math.floor(event.clientY - top)];
}

// Returns how a press was made: with a finger, with the main button alone, with Shift too, or with
// another button.
function mannerOf(event) {
  if (event.pointerType === "touch") return "touch";
  if (event.button !== 0) return "other-button";
  return event.shiftKey ? "shift" : "plain";
}

function watchPointers(canvas, send) {
  // This has the pixel of each finger or mouse that is down, by its id.
  const fingers = new Map();
  // While two fingers are down, `x` and `y` here are their midpoint when the view last followed
  // them. `distance` is how far apart they began, doubled or halved for each zoom since then.
  let pinch = null;

  function measurePinch() {
    const [[x0, y0], [x1, y1]] = fingers.values();
    return {
      x: Math.floor((x0 + x1) / 2),
      y: Math.floor((y0 + y1) / 2),
      distance: Math.max(Math.hypot(x1 - x0, y1 - y0), 1),
    };
  }

  function followPinch() {
    const { x, y, distance } = measurePinch();
    send(["view", "pan", pinch.x - x, pinch.y - y]);
    pinch.x = x;
    pinch.y = y;
    while (distance > pinch.distance * PINCH_FACTOR_TO_ZOOM) {
      send(["view", "in", x, y]);
      pinch.distance *= 2;
    }
    while (distance < pinch.distance / PINCH_FACTOR_TO_ZOOM) {
      send(["view", "out", x, y]);
      pinch.distance /= 2;
    }
  }

  function onPointerEnd(event) {
    fingers.delete(event.pointerId);
    pinch = fingers.size > 1 ? measurePinch() : null;
    send(["pointer", "release"]);
  }

  canvas.onpointerdown = (event) => {
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
    const pixel = pixelOf(event, canvas);
    fingers.set(event.pointerId, pixel);
    if (fingers.size === 1) {
      send(["pointer", "press", ...pixel, mannerOf(event)]);
    } else {
      // A second finger shows that this is a pinch, so whatever the first one drew is taken back.
      send(["pointer", "cancel"]);
      pinch = measurePinch();
    }
  };
  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event, canvas);
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, pixel);
    if (pinch) followPinch();
    else send(["pointer", "at", ...pixel]);
  };
  canvas.onpointerup = onPointerEnd;
  canvas.onpointercancel = onPointerEnd;
  canvas.onpointerleave = (event) => {
    // A finger leaves whenever it is lifted, and what it carried must then stay where it is.
    if (event.pointerType !== "touch") send(["pointer", "leave"]);
  };
}

function watchWheel(canvas, send) {
  // This is how far the wheel has gone in one direction since the last zoom, in pixels.
  let rolled = 0;

  function onWheel(event) {
    // In a notebook, the wheel scrolls the page until the viewer has been clicked.
    if (canvas.closest(".in-notebook:not(:focus-within)")) return;
    event.preventDefault();

    let pixels = event.deltaY;
    // Some wheels report lines or pages instead of pixels, and each of those counts as a notch.
    if (event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL) pixels *= WHEEL_PIXELS_PER_ZOOM;
    if (event.ctrlKey) pixels *= TOUCHPAD_PINCH_GAIN;
    if (Math.sign(pixels) !== Math.sign(rolled)) rolled = 0;
    rolled += pixels;

    if (Math.abs(rolled) >= WHEEL_PIXELS_PER_ZOOM) {
      send(["view", rolled < 0 ? "in" : "out", ...pixelOf(event, canvas)]);
      rolled = 0;
    }
  }
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
