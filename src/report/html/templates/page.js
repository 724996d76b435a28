// What every page can do: put boards together, copy text and save charts.

/** @typedef {number[]} KitBoard The number of the bare board in the kit, and then each piece's number, x and y. */

const part = (id) => document.getElementById(id);
/** What a page holds as JSON. */
const data = (name) => JSON.parse(part(`${name}-data`).content.textContent);
const grouped = (number) => number.toLocaleString("en");
const counted = (number, plural) => `${grouped(number)} ${number === 1 ? plural.slice(0, -1) : plural}`;
const shift = ([x, y]) => ({ transform: `translate(${x}px, ${y}px)` });

/** Adds an element to `parent`. Text is only ever added as text. */
function add(parent, name, text = "", attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

/** The side of a cell, in the units of a board. */
const cellSide = () => Number(part("kit").dataset.cell);

/** @param {KitBoard} board @returns {{picture: SVGElement, pieces: SVGElement[], places: number[][]}} */
function assemble([bare, ...rest]) {
  const clone = (number) => document.importNode(part("kit").content.firstChild.children[number], true);
  const [picture, pieces, places] = [clone(bare), [], []];
  for (let at = 0; at < rest.length; at += 3) {
    places.push(rest.slice(at + 1, at + 3));
    pieces.push(clone(rest[at]));
    Object.assign(pieces.at(-1).style, shift(places.at(-1)));
  }
  picture.querySelector(".pieces").append(...pieces);
  return { picture, pieces, places };
}

/** Lines of about `most` letters. A Chinese character counts as two. @returns {string[]} */
function wrapped(text, most) {
  const width = (line) => line.length + (line.match(/[\u2e80-\uffff]/g)?.length ?? 0);
  const lines = [];
  for (const word of text.match(/\S{1,24}\s*/gu) ?? []) {
    const fits = lines.length && width(lines.at(-1) + word) <= most;
    lines.push((fits ? lines.pop() : "") + word);
  }
  return lines.map((line) => line.replace(/\s+/g, " ").trim());
}

/** A figure's charts with its heading and its caption, as a document that needs no style sheet. */
function standAlone(figure) {
  const MARGIN = 16;
  const charts = [...figure.querySelectorAll(".chart")];
  const size = (chart, name) => Number(chart.getAttribute(name));
  const width = Math.max(...charts.map((chart) => size(chart, "width"))) + 2 * MARGIN;
  const sheet = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const heading = figure.querySelector("h3").textContent;
  add(sheet, "title", `${document.title}: ${heading}`);
  add(sheet, "rect", "", { width: "100%", height: "100%", fill: "#fff" });
  let y = MARGIN / 2;
  const write = (text, fontSize, look) => {
    for (const line of wrapped(text, (width - 2 * MARGIN) / (0.58 * fontSize))) {
      y += 1.4 * fontSize;
      add(sheet, "text", line, { x: MARGIN, y, "font-size": fontSize, ...look });
    }
    y += 4;
  };
  write(heading, 16, { fill: "#23201b", "font-weight": 600 });
  write(document.title, 12, { fill: "#6b655a" });
  for (const chart of charts) {
    const transform = `translate(${(width - size(chart, "width")) / 2} ${y})`;
    add(sheet, "g", "", { transform }).append(chart.cloneNode(true));
    y += size(chart, "height");
  }
  write(figure.querySelector("figcaption")?.firstChild.textContent ?? "", 12, { fill: "#6b655a" });
  const height = Math.ceil(y + MARGIN / 2);
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "system-ui, Helvetica, Arial, sans-serif" };
  for (const [key, value] of Object.entries(attributes)) sheet.setAttribute(key, value);
  return new XMLSerializer().serializeToString(sheet);
}

/** Offers some text as a file. */
function download(name, text, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function save(figure) {
  const name = figure.querySelector("h3").textContent.toLowerCase().replaceAll(" ", "-");
  download(`${name}.svg`, standAlone(figure), "image/svg+xml");
}

/** Where the clipboard is refused, the text is left selected for the reader to copy. */
async function copy(button) {
  const text = button.closest("section").querySelector("pre");
  getSelection().selectAllChildren(text);
  const isCopied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
  button.textContent = isCopied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest?.("button");
  if (button?.matches(".save")) save(button.closest("figure"));
  if (button?.matches(".copy")) copy(button);
  // A button that was clicked gives up the focus, or Space would press it again.
  if (detail) button?.blur();
});
