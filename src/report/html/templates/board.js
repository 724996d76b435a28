// Boards as SVG, one unit to a cell.

/** @typedef {[number, number]} Cell A column and a row. */

/** @param {string} name @param {Record<string, string | number>} attributes @returns {SVGElement} */
function svg(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/** @param {string[]} rows @returns {Map<string, Cell[]>} The cells of each mark. */
function cellsByMark(rows) {
  const marks = new Map();
  rows.forEach((row, y) => [...row].forEach((mark, x) => marks.set(mark, [...(marks.get(mark) ?? []), [x, y]])));
  return marks;
}

/**
 * Rounded boxes that overlap to form one piece: one for each cell, pair and square of cells.
 * @param {Cell[]} cells @returns {string}
 */
function outline(cells) {
  const own = new Set(cells.map(String));
  const covers = (x, y, w, h) => [[x + w - 1, y], [x, y + h - 1], [x + w - 1, y + h - 1]].every((cell) => own.has(String(cell)));
  const box = (x, y, w, h) => `M${x + 0.17} ${y + 0.05}h${w - 0.34}q.12 0 .12 .12v${h - 0.34}q0 .12 -.12 .12h${0.34 - w}q-.12 0 -.12 -.12v${0.34 - h}q0 -.12 .12 -.12z`;
  const sizes = [[1, 1], [2, 1], [1, 2], [2, 2]];
  return cells.flatMap(([x, y]) => sizes.filter(([w, h]) => covers(x, y, w, h)).map(([w, h]) => box(x, y, w, h))).join("");
}

/** Alike pieces get alike colours. @param {Cell[]} cells @returns {string} */
function shapeClass(cells) {
  const spread = (axis) => new Set(cells.map((cell) => cell[axis])).size;
  if (cells.length === 1) return "small";
  if (spread(0) === 1) return "tall";
  if (spread(1) === 1) return "wide";
  return cells.length === 4 && spread(0) === 2 && spread(1) === 2 ? "block" : "odd";
}

/**
 * @param {string[]} rows
 * @param {string[] | null} goalPieces The pieces to stress; any 2x2 if that is not known.
 * @param {{labels?: boolean, goal?: string[] | null}} options
 * @returns {{picture: SVGElement, pieces: Map<string, SVGElement>}}
 */
function drawBoard(rows, goalPieces, { labels = false, goal = null } = {}) {
  const [width, height] = [[...rows[0]].length, rows.length];
  const picture = svg("svg", { class: "board", viewBox: `-.1 -.1 ${width + 0.2} ${height + 0.2}`, role: "img", "aria-label": rows.join(" / ") });
  picture.append(svg("rect", { class: "tray", x: -0.1, y: -0.1, width: width + 0.2, height: height + 0.2, rx: 0.2 }));
  const marks = cellsByMark(rows);
  for (const [mark, name] of [["#", "wall"], ["-", "gate"]]) {
    picture.append(svg("path", { class: name, d: (marks.get(mark) ?? []).map(([x, y]) => `M${x} ${y}h1v1h-1z`).join("") }));
  }
  const isPiece = ([mark]) => !".#-".includes(mark);
  for (const [, cells] of [...cellsByMark(goal ?? [])].filter(isPiece)) picture.append(svg("path", { class: "goal", d: outline(cells) }));
  const pieces = new Map();
  for (const [mark, cells] of [...marks].filter(isPiece)) {
    const isGoalPiece = goalPieces ? goalPieces.includes(mark) : shapeClass(cells) === "block";
    const piece = svg("g", { class: `piece ${isGoalPiece ? "goal-piece" : shapeClass(cells)}` });
    piece.append(svg("path", { d: outline(cells) }));
    if (labels) {
      const middle = (axis) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length;
      const [x, y] = shapeClass(cells) === "odd" ? cells[0] : [middle(0), middle(1)];
      piece.appendChild(svg("text", { x: x + 0.5, y: y + 0.64 })).textContent = mark;
    }
    pieces.set(mark, picture.appendChild(piece));
  }
  return { picture, pieces };
}

/** Fills every element that has a `data-board`. @param {string[]} goalPieces */
function drawBoards(goalPieces) {
  for (const holder of document.querySelectorAll("[data-board]")) {
    holder.append(drawBoard(holder.dataset.board.split("\n"), goalPieces).picture);
  }
}
