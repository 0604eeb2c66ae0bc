// The page of `hashlife view`. Its own address holds the token, and so does every relative one.

async function exchange(request, file) {
  const body = new Blob([JSON.stringify(request), "\n", file ?? ""]);
  const response = await fetch("exchange", { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  const bytes = new Uint8Array(await response.arrayBuffer());
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const reply = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return [reply, reply.lengths.map((length) => bytes.subarray(end, (end += length)))];
}

const page = document.body.appendChild(document.createElement("main"));
mount(page, {
  exchange,
  canStop: true,
  trouble: "The viewer's server has stopped. To go on, run hashlife view again.",
  onName: (name) => (document.title = `${name} · hashlife`),
});
page.querySelector("canvas").focus();

// A click on a panel's text leaves the focus on the body, where no key would reach the viewer.
page.tabIndex = -1;
