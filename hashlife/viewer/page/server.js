// The page of `hashlife view`, whose requests go to server.py over HTTP.
//
// The server answers only at addresses that begin with a secret token. The page's own address has
// it, and so does every address that is relative to that, such as "exchange" below.
//
// This script is served joined to the page's others, which define `element`, `mount` and
// `focusPicture`.

// Posts a request as a line of JSON, followed by the bytes of any file that goes with it. Returns
// the reply and its buffers.
async function exchange(request, file) {
  const body = new Blob([JSON.stringify(request), "\n", file ?? ""]);
  const response = await fetch("exchange", { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  return splitReply(new Uint8Array(await response.arrayBuffer()));
}

// Splits a response into the reply, which is its first line, in JSON, and the buffers that follow.
// The reply lists their lengths.
function splitReply(bytes) {
  const lineEnd = bytes.indexOf("\n".charCodeAt(0));
  const reply = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  const buffers = [];
  let start = lineEnd + 1;
  for (const length of reply.lengths) {
    buffers.push(bytes.subarray(start, start + length));
    start += length;
  }
  return [reply, buffers];
}

function showNameInTab(name) {
  document.title = `${name} · hashlife`;
}

const page = document.body.appendChild(element("main"));
mount(page, {
  exchange,
  troubleText: "The viewer's server has stopped. To go on, run hashlife view again.",
  canStop: true, // The server may stop for good, so the page keeps spare copies.
  onName: showNameInTab,
});
focusPicture(page);

// This lets the page itself take the focus. Otherwise a click on a panel's text would give the
// focus to the body, from where no key reaches the viewer.
page.tabIndex = -1;
