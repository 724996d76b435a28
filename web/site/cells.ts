// Sums on cells and paths.

import type { Cell } from "klotski-solver";

export const STEPS: Record<string, Cell> = { U: [-1, 0], D: [1, 0], L: [0, -1], R: [0, 1] };
export const ARROW_KEYS: Record<string, string | undefined> = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };
const ARROWS: Record<string, string> = { U: "↑", D: "↓", L: "←", R: "→" };

export const plus = (a: Cell, b: Cell): Cell => [a[0] + b[0], a[1] + b[1]];
export const minus = (a: Cell, b: Cell): Cell => [a[0] - b[0], a[1] - b[1]];
export const same = (a: Cell, b: Cell): boolean => a[0] === b[0] && a[1] === b[1];
export const holds = (cells: readonly Cell[], cell: Cell): boolean => cells.some((own) => same(own, cell));
export const moved = (cells: readonly Cell[], by: Cell): Cell[] => cells.map((cell) => plus(cell, by));
/** The cell that a point is in. */
export const floored = ([row, column]: Cell): Cell => [Math.floor(row), Math.floor(column)];
export const arrows = (path: string): string => [...path].map((way) => ARROWS[way]).join("");

/** The top left corner of the box around some cells. */
export function corner(cells: readonly Cell[]): Cell {
  return [Math.min(...cells.map(([row]) => row)), Math.min(...cells.map(([, column]) => column))];
}

/** Every place along a path, from its start to its end. */
export function track(path: string, from: Cell = [0, 0]): Cell[] {
  const places = [from];
  for (const way of path) places.push(plus(places[places.length - 1], STEPS[way]));
  return places;
}

export const travel = (path: string): Cell => track(path)[path.length];
