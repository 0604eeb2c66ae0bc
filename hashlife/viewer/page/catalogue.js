// The catalogue, and the search through it and the other lists of patterns in the Open panel.

// A thumbnail is at least this many cells wide, so that a block does not fill it.
const LEAST_THUMBNAIL_CELLS = 9;

// Draws a pattern, from the bounding box and the cells that Python gives.
function thumbnail({ box, cells }) {
  const [x, y, width, height] = box;
  const side = Math.max(width + 2, height + 2, LEAST_THUMBNAIL_CELLS);
  const viewBox = [x - (side - width) / 2, y - (side - height) / 2, side, side];
  const squares = cells.map(([left, top]) => `M${left} ${top}h1v1h-1z`);
  return drawing(viewBox.join(" "), squares.join(""));
}

// The button for one pattern of the catalogue. It carries the texts that a search looks through.
function catalogueButton(entry) {
  const button = element("button", entry.title);
  button.prepend(thumbnail(entry.thumbnail));
  button.append(element("small", entry.description));
  button.dataset.event = `cells catalogue ${entry.name}`;
  button.dataset.label = entry.title;
  button.dataset.otherNames = [entry.name, ...entry.aliases].join(" ");
  return button;
}

// Hides the patterns that lack any word of the search, and returns the buttons of the others.
function narrowChoices(root) {
  const words = root.querySelector("[type=search]").value.toLowerCase().split(" ");
  const buttons = [...root.querySelectorAll(".choices button")];
  for (const button of buttons) {
    const text = `${button.textContent} ${button.dataset.otherNames ?? ""}`.toLowerCase();
    button.hidden = !words.every((word) => text.includes(word));
  }
  return buttons.filter((button) => !button.hidden);
}

// Lists the catalogue, which Python has put in `settings`. Typing in the search field narrows the
// lists, and Enter presses the button that matches best.
function listCatalogue(root) {
  root.querySelector(".catalogue").append(...settings.catalogue.map(catalogueButton));

  const search = root.querySelector("[type=search]");
  search.oninput = () => narrowChoices(root);
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    // A pattern with the words in its title is likelier to be meant than one that mentions them.
    const query = search.value.toLowerCase();
    const found = narrowChoices(root);
    const best = found.find((button) => button.dataset.label?.toLowerCase().includes(query));
    (best ?? found[0])?.click();
  };
}
