// The widget of `pattern.view()`, whose requests go to widget.py through the notebook's kernel.

// The user is told if the kernel has not answered within this time.
const SILENCE_MILLISECONDS = 4000;

async function decompressed(buffer) {
  const stream = new Blob([buffer]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// anywidget calls this for each display of the widget, and calls what it returns to remove that.
function render({ model, el }) {
  // This has the ticket of the request that is out, and the function that takes its reply.
  let awaited = null;

  async function exchange(request, file, onSilence) {
    // Every display hears every reply, and knows its own by the ticket.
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
