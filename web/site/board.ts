// The board that is played on: where its pieces are drawn, and the arrow of a hint.

import type { Cell, Move, Piece } from "klotski-solver";
import { corner, minus, plus, STEPS, track, travel } from "./cells.js";
import type { Desk } from "./desk.js";
import { CELL, elementOf, layerOf } from "./picture.js";
import { add, part } from "./reports.js";

export const MILLISECONDS_A_CELL = 110;

const transform = ([row, column]: Cell): string => `translate(${column * CELL}px, ${row * CELL}px)`;

export class Board {
  readonly element = part("board");
  #desk: Desk;
  #sprites = new Map<string, SVGGElement>();
  /** How far each piece is drawn from where it started. */
  #shown = new Map<string, Cell>();

  constructor(desk: Desk) {
    this.#desk = desk;
    desk.on("puzzle", () => this.#draw());
    desk.on("position", (played) => this.settle(played));
  }

  piece(mark: string): Piece | undefined {
    return this.#desk.position?.puzzle.pieces.find((piece) => piece.mark === mark);
  }

  focus(mark: string): void {
    this.#sprites.get(mark)?.focus({ preventScroll: true });
  }

  /** The piece that has the focus. */
  get chosen(): string | undefined {
    return [...this.#sprites].find(([, sprite]) => sprite === document.activeElement)?.[0];
  }

  #draw(): void {
    const { ks, puzzle } = this.#desk;
    this.#sprites.clear();
    this.#shown.clear();
    if (!puzzle) return this.element.replaceChildren();
    const picture = elementOf(ks.picture(puzzle, { bare: true }));
    picture.setAttribute("role", "application");
    picture.setAttribute("aria-label", "The board. The arrows slide the piece that has the focus.");
    for (const sprite of picture.querySelectorAll<SVGGElement>("[data-mark]")) {
      sprite.tabIndex = 0;
      sprite.setAttribute("role", "button");
      this.#sprites.set(sprite.dataset.mark ?? "", sprite);
    }
    this.element.replaceChildren(picture);
  }

  #offset(mark: string): Cell {
    const start = this.#desk.puzzle?.pieces.find((piece) => piece.mark === mark);
    return minus(corner(this.piece(mark)?.cells ?? []), corner(start?.cells ?? []));
  }

  /** Draws a piece that is held, so far from where it stands. */
  hold(mark: string, by: Cell): void {
    this.#place(mark, plus(this.#offset(mark), by)).classList.add("held");
  }

  #place(mark: string, at: Cell): SVGGElement {
    const sprite = this.#sprites.get(mark) as SVGGElement;
    for (const animation of sprite.getAnimations()) animation.cancel();
    sprite.style.transform = transform(at);
    this.#shown.set(mark, at);
    return sprite;
  }

  /** Brings every piece to where it stands. One that was `played` goes along its path, unless it was dragged there. */
  settle(played?: Move): void {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (const { mark, label, cells } of this.#desk.position?.puzzle.pieces ?? []) {
      const [from, to] = [this.#shown.get(mark), this.#offset(mark)];
      const sprite = this.#place(mark, to);
      const places = played?.piece === mark && !sprite.matches(".held") ? track(played.path, minus(to, travel(played.path))) : [from ?? to, to];
      const keyframes = places.map((place) => ({ transform: transform(place) }));
      if (!isStill && String(from ?? to) !== String(to)) sprite.animate(keyframes, { duration: MILLISECONDS_A_CELL * (places.length - 1), easing: "ease-out" });
      sprite.classList.remove("held");
      sprite.setAttribute("aria-label", `Piece ${label ?? mark}, at row ${cells[0][0] + 1}, column ${cells[0][1] + 1}`);
    }
    this.element.classList.toggle("solved", Boolean(this.#desk.position?.isSolved));
    this.point(undefined);
  }

  /** Draws the arrow of a move, or none. */
  point(move: Move | undefined): void {
    for (const arrow of this.element.querySelectorAll(".arrow")) arrow.remove();
    for (const [mark, sprite] of this.#sprites) sprite.classList.toggle("hinted", mark === move?.piece);
    const cells = move && this.piece(move.piece)?.cells;
    if (!move || !cells) return;
    // It sets out from the middle of the piece's leading edge, which is clear of the letter.
    const [first, last] = [STEPS[move.path[0]], STEPS[move.path[move.path.length - 1]]];
    const lead = (cell: Cell): number => cell[0] * first[0] + cell[1] * first[1];
    const front = cells.filter((cell) => lead(cell) === Math.max(...cells.map(lead)));
    const middle = [0, 1].map((axis) => 0.5 + (front[0][axis] + front[front.length - 1][axis]) / 2) as Cell;
    const places = track(move.path, middle).with(0, plus(middle, [0.33 * first[0], 0.33 * first[1]]));
    const tip = places[move.path.length];
    const barb = (side: number): Cell => plus(tip, [0.16 * (side * last[1] - last[0]), 0.16 * (side * last[0] - last[1])]);
    const line = (points: Cell[]): string => `M${points.map(([row, column]) => `${column * CELL} ${row * CELL}`).join("L")}`;
    const d = line(places) + line([barb(-1), tip, barb(1)]);
    for (const name of ["arrow halo", "arrow"]) add(layerOf(this.element), "path", "", { class: name, d });
  }
}
