// The solver's pictures, as elements of the page.

import type { Cell, Puzzle, Solver } from "klotski-solver";
import { add } from "./reports.js";

/** The side of a cell, in the units of a picture. */
export const CELL = 40;

/** The solver has escaped every label, and the page's policy would run no script that slipped through. */
export function elementOf(svg: string): SVGSVGElement {
  return document.adoptNode(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement as Element as SVGSVGElement);
}

/** The group that holds the pieces. Its origin is the corner of the first cell. */
export const layerOf = (picture: Element): SVGGElement => picture.querySelector(".pieces") as SVGGElement;

export function goalOf(ks: Solver, puzzle: Puzzle): SVGSVGElement {
  const picture = elementOf(ks.picture(puzzle, { bare: true }));
  picture.replaceChildren(layerOf(elementOf(ks.picture(puzzle)).querySelectorAll(".panel")[1]).parentNode as Element);
  picture.setAttribute("aria-label", "The goal");
  return picture;
}

/** Where a pointer is, in rows and columns with their fractions. */
export function pointOf(picture: Element, { clientX, clientY }: PointerEvent): Cell {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(layerOf(picture).getScreenCTM()?.inverse());
  return [y / CELL, x / CELL];
}

export function outline(picture: Element, [row, column]: Cell, name: string): void {
  add(layerOf(picture), "rect", "", { class: name, x: column * CELL + 2, y: row * CELL + 2, width: CELL - 4, height: CELL - 4, rx: 5 });
}
