// The loop: send the events so far, and show the reply. One request is out at a time, so a slow
// reply only makes the frames fewer. session.py describes both.

const WAITING_MILLISECONDS = 60;
const SETTLING_MILLISECONDS = 400;
const HEARTBEAT_MILLISECONDS = 2000;

function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A connection has `exchange(request, file, onSilence)`, and the `trouble` to name if that fails or
// is silent. If it `canStop`, it is checked on, and the page keeps a spare copy of the pattern.
function mount(root, connection) {
  root.classList.add("hashlife");
  root.innerHTML = settings.layout;
  const canvas = root.querySelector("canvas");
  const banner = root.querySelector(".stopped");
  const paint = painterOn(canvas);
  const say = messengerIn(root);
  const queue = [];
  const held = { frame: null, spare: connection.canStop ? 0 : null };
  let isAsking = false;
  let isDue = false;
  let isRemoved = false;
  let timer = null;

  function send(event, file, onError) {
    if (file?.size > settings.mostFileBytes) {
      const limit = `${settings.mostFileBytes >> 20} MiB`;
      return say([`the page takes at most ${limit}; compress it, or load it in hashlife itself`], true);
    }
    if (event[0] !== "pointer" || event[1] === "press") root.querySelector(".message").hidden = true;
    queue.push({ event, file, onError, copy: /^cells (copy|cut)$/.test(event.join(" ")) ? beginCopy() : null });
    refresh();
  }

  // Safari lets a page write to the clipboard only during the user's gesture. So the write begins
  // now, and is given a promise of the text.
  function beginCopy() {
    const copy = {};
    const text = new Promise((resolve, reject) => Object.assign(copy, { resolve, reject }));
    text.catch(() => {});
    const write = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    copy.isWritten = write().then(() => true, () => false);
    return copy;
  }

  async function refresh() {
    isDue = true;
    if (isAsking || isRemoved || !canvas.clientWidth) return;
    [isAsking, isDue] = [true, false];
    root.ariaBusy = "true";
    clearTimeout(timer);
    // A request carries at most one file, which belongs to its last event.
    const batch = queue.splice(0, queue.findIndex(({ file }) => file) + 1 || queue.length);
    const size = [canvas.clientWidth, canvas.clientHeight];
    const request = { ...held, size, events: batch.map(({ event }) => event) };
    const copies = batch.flatMap(({ copy }) => copy ?? []);
    let hurry = null;
    try {
      const [reply, buffers] = await connection.exchange(request, batch.at(-1)?.file, showTrouble);
      banner.hidden = true;
      hurry = reply.status?.hurry;
      show(reply, buffers, copies);
      if (reply.errors.length) for (const { onError } of batch) onError?.();
    } catch {
      showTrouble();
    }
    for (const { reject } of copies) reject();
    await new Promise(requestAnimationFrame);
    isAsking = false;
    if (isDue || queue.length || hurry === "playing") return refresh();
    root.ariaBusy = hurry ? "true" : null;
    const rest = batch.length ? SETTLING_MILLISECONDS : HEARTBEAT_MILLISECONDS;
    if (hurry || connection.canStop) timer = setTimeout(refresh, hurry ? WAITING_MILLISECONDS : rest);
  }

  function showTrouble() {
    banner.firstElementChild.textContent = connection.trouble;
    banner.hidden = false;
  }

  function show(reply, buffers, copies) {
    Object.assign(held, { frame: reply.frame, spare: reply.spare ?? held.spare });
    if (reply.spare) banner.querySelector(".shown").hidden = true;
    if (reply.picture) paint(reply.picture, buffers.shift());
    if (reply.status) {
      showStatus(root, reply.status);
      connection.onName?.(reply.status.texts.name);
    }
    if (reply.errors.length) say([...reply.errors, ...reply.notices], true);
    else if (reply.notices.length) say(reply.notices, false);
    reply.exports.forEach((what, index) => deliver(what, buffers[index], reply.notices, copies));
  }

  async function deliver({ purpose, name }, bytes, notices, copies) {
    if (purpose === "file") return download(name, bytes);
    if (purpose !== "clipboard") {
      const textContent = `Download ${name}${purpose === "edited" ? ", as edited" : ""}`;
      const offer = { hidden: false, textContent, onclick: () => download(name, bytes) };
      return Object.assign(banner.querySelector(`.${purpose}`), offer);
    }
    const copy = copies.shift();
    copy.resolve(new Blob([bytes], { type: "text/plain" }));
    if (await copy.isWritten) say(["Copied as RLE", ...notices], false);
    else say(["the browser would not let the page copy; download it instead"], true);
  }

  watchGestures(canvas, send);
  const stopWatching = watchControls(root, send);
  const observer = new ResizeObserver(refresh);
  observer.observe(canvas);

  function remove() {
    isRemoved = true;
    observer.disconnect();
    stopWatching();
  }
  return { refresh, remove };
}
