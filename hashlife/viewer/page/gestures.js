// The mouse, the wheel and fingers, turned into events in the picture's pixels.

// One zoom takes a notch of a wheel, or this much of a touchpad's smooth scrolling.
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

// Returns the manner of a press, as pointer.py describes it.
function mannerOf(event) {
  if (event.button !== 0) return "other-button";
  return event.shiftKey ? "shift" : "plain";
}

function watchPointers(canvas, send) {
  // This has the pixel of each finger or mouse that is down, by its id.
  const fingers = new Map();
  // While two fingers are down, this is how they stood when the view last moved with them.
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
}

function watchWheel(canvas, send) {
  // This is how far the wheel has gone in one direction since the last zoom, in pixels.
  let rolled = 0;

  function onWheel(event) {
    // In a notebook, the wheel scrolls the page until the viewer has been clicked.
    if (canvas.closest(".in-notebook:not(:focus-within)")) return;
    event.preventDefault();

    let pixels = event.deltaY;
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
