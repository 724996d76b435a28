// A table that sorts, filters and draws one page of rows at a time.

/** @typedef {{board: KitBoard | null, cells: (string | number | null)[], tags?: string[], level?: object}} Line */

const PAGE = 250;

/**
 * @param {string[]} columns
 * @param {Line[]} lines
 * @param {(lines: Line[], index: number) => void} [open] Shows one of the lines that match, when it is chosen.
 */
function startTable(columns, lines, open) {
  const filters = [...document.querySelectorAll("[data-tags]")];
  const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
  const isNumber = columns.map((_, column) => lines.some(({ cells }) => typeof cells[column] === "number"));
  const shown = (value) => (typeof value === "number" ? grouped(value) : (value ?? ""));
  // A number is found both as it is shown and without its commas.
  const words = ({ cells, level }) => [...cells, ...cells.map(shown), level?.source].join("\n").toLowerCase();
  const texts = new Map(lines.map((line) => [line, words(line)]));
  let first = 0;

  /** @param {number} from The first line to show, among those that match. */
  function show(from) {
    const wanted = part("filter").value.trim().toLowerCase();
    const tags = filters.filter(isPressed).flatMap((button) => button.dataset.tags.split(","));
    const passes = (line) => !tags.length || line.tags?.some((tag) => tags.includes(tag));
    const matching = lines.filter((line) => passes(line) && texts.get(line).includes(wanted));
    first = from;
    const page = matching.slice(from, from + PAGE);
    const body = part("table").tBodies[0];
    body.replaceChildren();
    page.forEach(({ board, cells }, index) => {
      const row = add(body, "tr");
      add(row, "td", "", { class: "thumbnail" }).append(board ? assemble(board).picture : "");
      cells.forEach((value, column) => {
        const cell = add(row, "td", "", { class: isNumber[column] ? "number" : columns[column], "data-label": columns[column] });
        if (open && columns[column] === "name") add(cell, "button", value);
        else cell.textContent = shown(value);
      });
      // Dragging across a row selects its text, and opens nothing.
      const isSelected = () => !getSelection().isCollapsed && row.contains(getSelection().anchorNode);
      if (open) row.onclick = () => isSelected() || open(matching, from + index);
    });
    part("shown").textContent = page.length ? `Rows ${grouped(first + 1)} to ${grouped(first + page.length)} of ${grouped(matching.length)}` : "No row matches.";
    part("previous").disabled = first === 0;
    part("next").disabled = first + PAGE >= matching.length;
    part("clear").disabled = !tags.length && !part("filter").value;
  }

  /** Blanks go last either way. @param {HTMLElement} heading @param {number} column */
  function sort(heading, column) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const { compare } = new Intl.Collator("en", { numeric: true });
    const isBlank = ({ cells }) => cells[column] === null || cells[column] === "";
    lines.sort((a, b) => isBlank(a) - isBlank(b) || sign * compare(a.cells[column], b.cells[column]));
    show(0);
  }

  const headings = add(part("table").tHead, "tr");
  add(headings, "th", "board", { class: "thumbnail" });
  columns.forEach((name, column) => {
    const heading = add(headings, "th", "", { class: isNumber[column] ? "number" : "" });
    add(heading, "button", name, { class: "controls" }).onclick = () => sort(heading, column);
    // A browser repeats no heading on later sheets if it holds a button.
    add(heading, "span", name, { class: "printed" });
  });
  for (const button of filters) {
    button.onclick = () => {
      button.setAttribute("aria-pressed", !isPressed(button));
      show(0);
    };
  }
  part("clear").onclick = () => {
    for (const button of filters) button.setAttribute("aria-pressed", false);
    part("filter").value = "";
    show(0);
  };
  part("filter").oninput = () => show(0);
  for (const [id, step] of [["previous", -PAGE], ["next", PAGE]]) {
    part(id).onclick = () => {
      show(first + step);
      part("table").scrollIntoView();
    };
  }
  part("table").classList.toggle("opens", Boolean(open));
  show(0);
}
