// The widget of `pattern.view()`, whose requests are messages to the notebook's kernel.

const SILENCE_MILLISECONDS = 4000;

async function inflated(view) {
  const stream = new Blob([view]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function render({ model, el }) {
  let awaited = null;

  async function exchange(request, file, onSilence) {
    const ticket = Math.random().toString(36);
    const content = file ? [await file.arrayBuffer()] : [];
    const timer = setTimeout(onSilence, SILENCE_MILLISECONDS);
    const [reply, buffers] = await new Promise((resolve) => {
      awaited = { ticket, resolve };
      model.send({ ...request, ticket }, undefined, content);
    });
    clearTimeout(timer);
    return [reply, await Promise.all(buffers.map(inflated))];
  }

  const root = el.appendChild(document.createElement("div"));
  root.className = "in-notebook";
  root.dataset.lmSuppressShortcuts = "true"; // JupyterLab leaves the keys to the viewer.
  const viewer = mount(root, {
    exchange,
    trouble: "The kernel is not answering. It may be busy; if it was restarted, run this cell again.",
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
