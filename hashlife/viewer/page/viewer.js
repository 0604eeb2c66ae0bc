// The page's loop: send the events so far, and show the reply. session.py describes both.
//
// Only one request is out at a time, so slow replies make the frames fewer but never queue up.
//
// If Python may stop for good, the page keeps *spare copies* of patterns, as files that the user
// can still download afterwards.
//
// The page's scripts are joined, and share one scope. So `settings` comes from __init__.py, and any
// other name that is not defined here comes from one of the scripts that it lists.

// With nothing to send, the page asks again after one of these times. The first is for while Python
// is at work. The second is for just after an event, to fetch a spare copy once all is quiet. The
// third is to find out whether the server has stopped.
const WAITING_MILLISECONDS = 60;
const SETTLING_MILLISECONDS = 400;
const HEARTBEAT_MILLISECONDS = 2000;

// A screen is *fine* if it has at least this many dots along a pixel.
const FINE_PIXEL_RATIO = 1.5;

// Puts a viewer in the element `root`, and returns functions to `refresh` it and to `remove` it.
// Its connection to Python has:
//
//   exchange(request, file, onSilence)  Returns a promise of the reply and its buffers.
//   troubleText                         What to say if an exchange fails, or is silent for long.
//   canStop                             Whether Python may stop for good. If so, the page checks on
//                                       it, and keeps spare copies.
//   onName(name)                        If given, it is told the pattern's name.
function mount(root, connection) {
  root.classList.add("hashlife");
  // The layout depends on the root's width, and a style sheet can ask that only from within it.
  root.innerHTML = `<div class="parts">${settings.layout}</div>`;
  const loop = new RequestLoop(root, connection);
  const send = (event, options) => loop.send(event, options);
  const refresh = () => loop.refresh();

  watchGestures(root.querySelector("canvas"), send);
  const stopWatchingControls = watchControls(root, send);
  // The observer is also called once at the start, which makes the first request.
  const resizeObserver = new ResizeObserver(refresh);
  resizeObserver.observe(loop.stage);

  function remove() {
    loop.isStopped = true;
    resizeObserver.disconnect();
    stopWatchingControls();
  }
  return { refresh, remove };
}

class RequestLoop {
  constructor(root, connection) {
    this.root = root;
    this.connection = connection;
    // The stage is the room that the page has for the picture.
    this.stage = root.querySelector(".stage");
    // This strip appears when Python does not answer, and offers the spare copies.
    this.troubleStrip = root.querySelector(".stopped");
    this.messages = new MessageLine(root);
    this.spares = new SpareCopies(root);
    this.paint = painterOn(root.querySelector("canvas"));

    // Each event that is waiting to be sent has an entry here.
    this.queue = [];
    // Each request tells Python the serial of the frame that the page has, so that it is not sent
    // again.
    this.frameSerial = null;
    this.isAsking = false;
    this.mustAskAgain = false;
    this.isStopped = false;
    this.timer = null;
  }

  // Queues an event, with any file that belongs to it. `onError` is called if its reply has errors.
  // An event is a list of words and numbers, such as ["time", "go", "1e18"].
  send(event, { file, onError } = {}) {
    if (file && file.size > settings.mostFileBytes) {
      const limit = `${settings.mostFileBytes >> 20} MiB`;
      this.messages.showErrors([
        `the page takes at most ${limit}; compress it, or load it in hashlife itself`,
      ]);
      return;
    }
    // A message goes once the user does something else, but not for merely moving the pointer.
    const [subject, verb] = event;
    if (subject !== "pointer" || verb === "press") this.messages.hide();

    const isCopy = subject === "cells" && (verb === "copy" || verb === "cut");
    const clipboardWrite = isCopy ? new ClipboardWrite() : null;
    this.queue.push({ event, file, onError, clipboardWrite });
    this.refresh();
  }

  // Makes a request now, or as soon as the one that is out has been answered.
  async refresh() {
    const isHidden = this.stage.clientWidth === 0;
    if (this.isAsking || this.isStopped || isHidden) {
      this.mustAskAgain = true;
      return;
    }
    this.isAsking = true;
    this.mustAskAgain = false;
    this.root.ariaBusy = "true";
    clearTimeout(this.timer);

    const batch = this.takeBatch();
    const activity = await this.ask(batch);
    // The next request waits for the browser to repaint, so that frames do not outrun the screen.
    await new Promise(requestAnimationFrame);
    this.isAsking = false;
    this.planNextRequest(activity, batch.length > 0);
  }

  // Takes the queue's entries up to the first with a file, as a request carries at most one.
  takeBatch() {
    const fileIndex = this.queue.findIndex((entry) => entry.file);
    const count = fileIndex === -1 ? this.queue.length : fileIndex + 1;
    return this.queue.splice(0, count);
  }

  // Sends a batch of events and shows the reply. Returns the reply's `activity`, if it has one:
  // "playing" while the pattern plays, or "waiting" while Python is at work on something else.
  async ask(batch) {
    const request = {
      size: [this.stage.clientWidth, this.stage.clientHeight],
      fine: devicePixelRatio >= FINE_PIXEL_RATIO,
      events: batch.map((entry) => entry.event),
      frame: this.frameSerial,
      spares: this.connection.canStop ? this.spares.keys : null,
    };
    const file = batch.at(-1)?.file;
    const clipboardWrites = batch.map((entry) => entry.clipboardWrite).filter(Boolean);
    try {
      const onSilence = () => this.showTrouble();
      const [reply, buffers] = await this.connection.exchange(request, file, onSilence);
      this.showReply(reply, buffers, clipboardWrites);
      if (reply.errors.length > 0) {
        for (const entry of batch) entry.onError?.();
      }
      return reply.status?.activity;
    } catch {
      this.showTrouble();
      return null;
    } finally {
      // `showReply` removes each write that the reply has text for. Any others will never get one.
      for (const write of clipboardWrites) write.abandon();
    }
  }

  planNextRequest(activity, hadEvents) {
    if (this.mustAskAgain || this.queue.length > 0 || activity === "playing") {
      this.refresh();
    } else if (activity === "waiting") {
      this.refreshAfter(WAITING_MILLISECONDS);
    } else {
      this.root.ariaBusy = null;
      if (this.connection.canStop) {
        this.refreshAfter(hadEvents ? SETTLING_MILLISECONDS : HEARTBEAT_MILLISECONDS);
      }
    }
  }

  refreshAfter(milliseconds) {
    this.timer = setTimeout(() => this.refresh(), milliseconds);
  }

  showTrouble() {
    this.troubleStrip.firstElementChild.textContent = this.connection.troubleText;
    this.troubleStrip.hidden = false;
  }

  // Shows a reply. It takes from the front of `buffers` and of `clipboardWrites` as it uses them.
  showReply(reply, buffers, clipboardWrites) {
    this.troubleStrip.hidden = true;
    this.frameSerial = reply.frame;
    if (reply.spares) this.spares.keepOnly(reply.spares);
    if (reply.picture) this.paint(reply.picture, buffers.shift());
    if (reply.status) {
      showStatus(this.root, reply.status);
      this.connection.onName?.(reply.status.texts.name);
    }
    if (reply.errors.length > 0) this.messages.showErrors([...reply.errors, ...reply.notices]);
    else if (reply.notices.length > 0) this.messages.showNotices(reply.notices);

    for (const { purpose, name, key } of reply.exports) {
      const bytes = buffers.shift();
      if (purpose === "file") download(name, bytes);
      else if (purpose === "clipboard") this.copy(clipboardWrites.shift(), bytes, reply.notices);
      else this.spares.add(key, name, bytes);
    }
  }

  async copy(clipboardWrite, bytes, notices) {
    if (await clipboardWrite.finish(bytes)) {
      this.messages.showNotices(["Copied as RLE", ...notices]);
    } else {
      const refusal = "The browser would not let the page copy, so paste with the Paste button";
      this.messages.showNotices([refusal]);
    }
  }
}
