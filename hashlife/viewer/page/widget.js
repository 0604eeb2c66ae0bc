// The widget of `pattern.view()`, whose requests go to widget.py through the notebook's kernel.
//
// This script is appended to the page's common scripts, which define `element` and `mount`.

// The user is told if the notebook's kernel has not answered within this time.
const SILENCE_MILLISECONDS = 4000;

async function decompressed(buffer) {
  const stream = new Blob([buffer]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// A notebook may display one widget in several places. anywidget calls this for each such display,
// with the widget's link to Python as `model`. The function that is returned removes the display.
function render({ model, el }) {
  // Every display hears every reply. So a request has a random *ticket*, which its reply repeats.
  // This holds the ticket of the latest request, and the function that is to be given its reply.
  let awaited = null;

  // Sends a request with any file, and returns the reply and its buffers. If the reply is slow to
  // come, it calls `onSilence` and goes on waiting.
  async function exchange(request, file, onSilence) {
    const ticket = Math.random().toString(36);
    const content = file ? [await file.arrayBuffer()] : [];
    const timer = setTimeout(onSilence, SILENCE_MILLISECONDS);
    const [reply, buffers] = await new Promise((resolve) => {
      awaited = { ticket, resolve };
      const callbacks = undefined;
      model.send({ ...request, ticket }, callbacks, content);
    });
    clearTimeout(timer);
    return [reply, await Promise.all(buffers.map(decompressed))];
  }

  const root = el.appendChild(element("div"));
  root.className = "in-notebook";
  root.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves the keys to the viewer.
  const viewer = mount(root, {
    exchange,
    troubleText:
      "The kernel is not answering. It may be busy; if it was restarted, run this cell again.",
    canStop: false,
  });
  const onMessage = (message, buffers) => {
    // `changed` is sent unasked, when Python code sets the pattern. Any other message is a reply.
    if (message.changed) viewer.refresh();
    else if (message.ticket === awaited?.ticket) awaited.resolve([message, buffers]);
  };
  model.on("msg:custom", onMessage);
  return () => {
    model.off("msg:custom", onMessage);
    viewer.remove();
  };
}

export default { render };
