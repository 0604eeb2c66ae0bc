// What becomes of an *export*, which is a file or a text that Python sends: it is downloaded, or put
// on the clipboard, or kept as a spare copy.

// A download's bytes are kept for this long, so that the browser has time to save them.
const DOWNLOAD_MILLISECONDS = 60_000;

// The *spare copies* of patterns, which the user can still download if the server stops. Each is a
// button, in the strip that appears then. spares.py decides which there are, and gives their keys.
class SpareCopies {
  constructor(root) {
    this.list = root.querySelector(".spares");
    this.keys = [];
  }

  // Drops all but the copies with these keys. Some keys may have none, if that was too large.
  keepOnly(keys) {
    this.keys = keys;
    for (const button of [...this.list.children]) {
      if (!keys.includes(button.dataset.key)) button.remove();
    }
  }

  add(key, name, bytes) {
    const button = element("button", `Download ${name}`);
    button.className = "primary";
    button.dataset.key = key;
    button.onclick = () => download(name, bytes);
    this.list.append(button);
  }
}

// A write to the clipboard whose text comes later.
//
// Safari lets a page write to the clipboard only while it handles the user's click or key. So the
// write begins at once, and is given a promise of the text.
class ClipboardWrite {
  constructor() {
    const text = new Promise((resolve, reject) => {
      this.resolveText = resolve;
      this.rejectText = reject;
    });
    // Without a handler, an abandoned write would be logged as an uncaught error.
    text.catch(() => {});
    this.succeeded = this.write(text);
  }

  async write(text) {
    try {
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
      return true;
    } catch {
      return false;
    }
  }

  // Gives the text, and returns a promise of whether the browser has written it.
  finish(bytes) {
    this.resolveText(new Blob([bytes], { type: "text/plain" }));
    return this.succeeded;
  }

  abandon() {
    this.rejectText();
  }
}

function download(name, bytes) {
  const address = URL.createObjectURL(new Blob([bytes]));
  const link = element("a");
  link.href = address;
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(address), DOWNLOAD_MILLISECONDS);
}
