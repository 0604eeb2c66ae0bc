// Buttons, fields, files and pasting, turned into events for Python.
//
// `root` is the element that holds the viewer. `send(words, options)` queues an event, which is a
// list of words. Its options are a `file` that goes with the event, and an `onError` to call if the
// reply has errors. A control's words are in its `data-` attributes, which layout.html explains.

// Watches every control. Returns a function that stops watching what lies outside the root.
function watchControls(root, send) {
  root.querySelectorAll("[data-symbol]").forEach(drawSymbol);
  for (const panel of root.querySelectorAll(".panel")) {
    panel.prepend(closeButton("panel close", "Close this panel"));
  }
  listCatalogue(root);
  watchKeys(root, send);
  watchButtons(root, send);
  watchFields(root, send);
  watchFiles(root, send);
  return watchPasting(root, send);
}

function watchButtons(root, send) {
  root.onclick = (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    if (button.dataset.event) send(button.dataset.event.split(" "));
    if (button.dataset.paste) {
      const text = root.querySelector("textarea").value;
      send(button.dataset.paste.split(" "), { file: new Blob([text]) });
    }
    // The focus goes to the picture, so that Enter and Space play and step, and do not press this
    // button again. A button that was pressed by a key keeps the focus, so that the user can go on
    // to the next, unless it is in the Open panel, which may be about to close.
    const wasByMouse = event.detail > 0; // The detail is the number of clicks.
    if (wasByMouse || button.closest("[data-part=open]")) focusPicture(root);
  };
}

function watchFields(root, send) {
  root.onsubmit = (event) => {
    event.preventDefault();
    const form = event.target;
    const field = form.querySelector("input");
    // After an error, the field gets the focus back. Otherwise the keys that correct the mistake
    // would be shortcuts, and Backspace would erase cells.
    send([...form.dataset.submit.split(" "), field.value], { onError: () => field.focus() });
    focusPicture(root);
  };
  root.oninput = (event) => {
    const field = event.target;
    if (field.dataset.change) send([...field.dataset.change.split(" "), field.value]);
  };
}

function sendFiles(files, send) {
  for (const file of files) send(["file", "open", file.name], { file });
}

// Sends the `data` that was dropped or pasted. Each file is opened in a tab of its own, while a text
// is added to the pattern on show.
function sendTransferred(event, data, send) {
  event.preventDefault();
  event.stopPropagation();
  if (data.files.length > 0) sendFiles(data.files, send);
  else send(["cells", "paste"], { file: new Blob([data.getData("text/plain")]) });
}

function watchFiles(root, send) {
  const chooser = root.querySelector("[type=file]");
  root.querySelector(".choose").onclick = () => chooser.click();
  chooser.onchange = () => {
    sendFiles(chooser.files, send);
    // Without this, to choose the same file again would not count as a change.
    chooser.value = "";
  };
  root.ondragover = (event) => event.preventDefault();
  root.ondrop = (event) => sendTransferred(event, event.dataTransfer, send);
}

// Sends what is pasted while the focus is in the viewer, unless it is meant for a field. Outside a
// field, browsers differ in which element gets the paste, so this listens to the whole document.
// Returns a function that stops listening.
function watchPasting(root, send) {
  function onPaste(event) {
    const focused = document.activeElement;
    if (!root.contains(focused)) return;
    // The Open panel gives the focus to its search field, so a pattern may be pasted there. A text
    // is taken for a pattern if it has several lines, or has the `!` that ends RLE.
    const looksLikePattern = /[\n!]/.test(event.clipboardData.getData("text/plain"));
    if (!isTextField(focused) || (focused.type === "search" && looksLikePattern)) {
      sendTransferred(event, event.clipboardData, send);
    }
  }
  document.addEventListener("paste", onPaste, { capture: true });
  return () => document.removeEventListener("paste", onPaste, { capture: true });
}
