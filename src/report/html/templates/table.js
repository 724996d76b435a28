// A table that sorts, filters and draws one page of rows at a time.

/** @typedef {(string | number | null)[]} Row */

const PAGE = 250;

/** @param {string[]} columns The one named "board" is drawn. @param {Row[]} rows @param {string[] | null} goalPieces */
function startTable(columns, rows, goalPieces) {
  const part = (id) => document.getElementById(id);
  const board = columns.indexOf("board");
  const isNumber = columns.map((_, column) => rows.some((row) => typeof row[column] === "number"));
  const words = new Map(rows.map((row) => [row, row.filter((_, column) => column !== board).join(" ").toLowerCase()]));
  const number = (value) => value.toLocaleString("en");
  let first = 0;

  /** @param {number} from The first row to show, among those that match. */
  function show(from) {
    const wanted = part("filter").value.trim().toLowerCase();
    const matching = rows.filter((row) => words.get(row).includes(wanted));
    const page = matching.slice((first = from), from + PAGE);
    const body = part("table").tBodies[0];
    body.replaceChildren();
    for (const row of page) {
      const line = body.insertRow();
      row.forEach((value, column) => {
        const cell = line.insertCell();
        cell.className = isNumber[column] ? "number" : columns[column];
        if (column !== board) cell.textContent = typeof value === "number" ? number(value) : value;
        else if (value) cell.append(drawBoard(value.split("\n"), goalPieces).picture);
      });
    }
    part("shown").textContent = page.length ? `Rows ${number(first + 1)} to ${number(first + page.length)} of ${number(matching.length)}` : "No row matches.";
    part("previous").disabled = first === 0;
    part("next").disabled = first + PAGE >= matching.length;
  }

  /** Blanks go last either way. @param {HTMLElement} heading @param {number} column */
  function sort(heading, column) {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = isNumber[column] ? (a, b) => a - b : new Intl.Collator(undefined, { numeric: true }).compare;
    const isBlank = (row) => row[column] === null || row[column] === "";
    rows.sort((a, b) => isBlank(a) - isBlank(b) || sign * compare(a[column], b[column]));
    show(0);
  }

  const headings = part("table").tHead.insertRow();
  columns.forEach((name, column) => {
    const heading = headings.appendChild(document.createElement("th"));
    heading.className = isNumber[column] ? "number" : "";
    heading.appendChild(document.createElement("button")).textContent = name;
    heading.firstChild.onclick = () => sort(heading, column);
  });
  part("filter").oninput = () => show(0);
  part("previous").onclick = () => show(first - PAGE);
  part("next").onclick = () => show(first + PAGE);
  for (const button of document.querySelectorAll("[data-filter]")) {
    button.onclick = () => ((part("filter").value = button.dataset.filter), show(0));
  }
  show(0);
}
