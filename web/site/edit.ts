// The editor: its tools, its board and its fields.

import type { Cell } from "klotski-solver";
import { ARROW_KEYS, floored, minus, plus, same, STEPS } from "./cells.js";
import type { Desk } from "./desk.js";
import { BLANK, boardRows, check, type Draft, draftOf, goalRows, resized, stroked, type Tool } from "./draft.js";
import { CELL, elementOf, layerOf, outline, pointOf } from "./picture.js";
import { add, part } from "./reports.js";

const TOOLS: Record<Tool, string> = {
  piece: "Drag across empty cells to draw a piece of any shape. Start on a piece to make it larger.",
  move: "Drag a piece to any place where it fits.",
  goal: "Drag a piece to where it must end. Tap it to take its goal away.",
  wall: "Drag to build walls. Start on a wall to take walls away.",
  gate: "Drag to lay gates, which only the goal's pieces may enter. Start on a gate to take gates away.",
  erase: "Drag across cells to empty them.",
};

export function startEditor(desk: Desk): void {
  const drawing = part("drawing");
  const field = (id: string): HTMLInputElement => part(id);
  const current = (): Draft => desk.work.draft ?? (desk.puzzle ? draftOf(desk.puzzle) : BLANK);
  let [tool, cursor, stroke]: [Tool, Cell, Cell[]] = ["piece", [0, 0], []];

  function change(draft: Draft): void {
    const play = (own: Draft): string => JSON.stringify({ ...own, name: null, pieces: own.pieces.map((piece) => JSON.stringify(piece)).sort() });
    const playsAlike = play(draft) === play(current());
    if (playsAlike && draft.name === current().name) draw();
    else desk.edit(draft, playsAlike);
  }

  function draw(): void {
    const draft = stroke.length ? stroked(current(), tool, stroke) : current();
    const { puzzle, fault } = stroke.length ? check(desk.ks, draft) : desk;
    const picture = elementOf(puzzle ? desk.ks.picture(puzzle, { bare: true }) : desk.ks.sketch(boardRows(draft), goalRows(draft)));
    const lines = (count: number, line: (at: number) => string): string => Array.from({ length: count - 1 }, (_, at) => line((at + 1) * CELL)).join("");
    const d = lines(draft.width, (x) => `M${x} 0v${draft.height * CELL}`) + lines(draft.height, (y) => `M0 ${y}h${draft.width * CELL}`);
    layerOf(picture).before(add(picture, "path", "", { class: "lattice", d }));
    if (fault?.cell) outline(picture, fault.cell, "faulty");
    outline(picture, cursor, "cursor");
    // The outer element stays, since a touch ends if what it began on is removed.
    const frame = drawing.firstElementChild ?? drawing.appendChild(picture.cloneNode(false) as Element);
    for (const { name, value } of picture.attributes) frame.setAttribute(name, value);
    frame.replaceChildren(...picture.children);
  }

  /** The cursor goes a cell at a time, so that a quick stroke has no gaps. */
  function goTo([row, column]: Cell): void {
    const { width, height } = current();
    const to: Cell = [Math.max(0, Math.min(height - 1, row)), Math.max(0, Math.min(width - 1, column))];
    if (same(cursor, to)) return;
    while (!same(cursor, to)) {
      const [down, across] = minus(to, cursor);
      cursor = plus(cursor, Math.abs(down) > Math.abs(across) ? [Math.sign(down), 0] : [0, Math.sign(across)]);
      if (stroke.length) stroke.push(cursor);
    }
    draw();
  }

  function begin(): void {
    stroke = [cursor];
    draw();
  }

  function end(isKept: boolean): void {
    const drawn = stroke;
    stroke = [];
    if (drawn.length) change(isKept ? stroked(current(), tool, drawn) : current());
  }

  drawing.onpointerdown = (event) => {
    // A field that loses the focus makes its change now, and not in the middle of the stroke.
    drawing.focus({ preventScroll: true });
    const [[row, column], { width, height }] = [floored(pointOf(drawing, event)), current()];
    if (event.button || !event.isPrimary || row < 0 || row >= height || column < 0 || column >= width) return;
    drawing.setPointerCapture(event.pointerId);
    cursor = [row, column];
    begin();
  };
  drawing.onpointermove = (event) => drawing.hasPointerCapture(event.pointerId) && goTo(floored(pointOf(drawing, event)));
  drawing.onpointerup = ({ isPrimary }) => isPrimary && end(true);
  drawing.onpointercancel = drawing.onblur = () => end(false);
  drawing.onkeydown = (event) => {
    const way = ARROW_KEYS[event.key];
    if (way) goTo(plus(cursor, STEPS[way]));
    else if (event.key === " " || event.key === "Enter") (stroke.length ? end : begin)(true);
    else if (event.key === "Escape") end(false);
    else if (event.key === "z" && (event.ctrlKey || event.metaKey)) desk.undoEdit();
    else return;
    event.preventDefault();
  };

  for (const [name, help] of Object.entries(TOOLS)) {
    const label = add(part("tools"), "label", name[0].toUpperCase() + name.slice(1));
    add<HTMLInputElement>(label, "input", "", { type: "radio", name: "tool", value: name, autocomplete: "off" }).onchange = () => {
      tool = name as Tool;
      part("tool-help").textContent = help;
    };
  }
  part("tools").querySelector("input")?.click();
  part("undo-edit").onclick = () => desk.undoEdit();
  part("clear").onclick = () => change({ ...current(), walls: [], gates: [], pieces: [] });
  part("settings").onchange = () => {
    // A puzzle that was opened may be larger than the fields would let one make it.
    const side = (id: "width" | "height"): number => (field(id).validity.valid ? field(id).valueAsNumber : current()[id]);
    const rules = (["axis", "split"] as const).filter((rule) => field(rule).checked);
    change({ ...resized(current(), side("width"), side("height")), name: field("name").value.trim() || null, rules, goal_by_shape: field("by-shape").checked });
    fill();
  };

  function fill(): void {
    const { name, width, height, rules, goal_by_shape } = current();
    for (const [id, value] of Object.entries({ name: name ?? "", width, height })) field(id).value = String(value);
    for (const [id, isOn] of Object.entries({ axis: rules.includes("axis"), split: rules.includes("split"), "by-shape": goal_by_shape })) field(id).checked = isOn;
    part<HTMLButtonElement>("undo-edit").disabled = !desk.work.earlier.length;
    part("fault").textContent = desk.fault?.message ?? "";
    cursor = [Math.min(cursor[0], height - 1), Math.min(cursor[1], width - 1)];
  }

  desk.on("puzzle", () => {
    stroke = [];
    fill();
    draw();
  });
}
