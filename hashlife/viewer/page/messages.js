// The line for messages, under the picture. An error stays until it is hidden, and a notice goes
// after a while.

const NOTICE_MILLISECONDS = 5000;

class MessageLine {
  constructor(root) {
    this.line = root.querySelector(".message");
    this.timer = null;
    this.line.querySelector("button").onclick = () => {
      this.hide();
      focusPicture(root);
    };
  }

  showErrors(messages) {
    this.show(`Error: ${asSentences(messages)}`);
    this.line.classList.add("error");
  }

  showNotices(messages) {
    this.show(asSentences(messages));
    this.line.classList.remove("error");
    this.timer = setTimeout(() => this.hide(), NOTICE_MILLISECONDS);
  }

  show(text) {
    clearTimeout(this.timer);
    this.line.firstElementChild.textContent = text;
    this.line.hidden = false;
  }

  hide() {
    this.line.hidden = true;
  }
}

// Joins messages into one text, with each said once and ended by a full stop.
function asSentences(messages) {
  const distinct = [...new Set(messages)];
  return distinct.map((message) => (message.endsWith(".") ? message : `${message}.`)).join(" ");
}
