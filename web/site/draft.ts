// A puzzle while it is edited, which may be faulty, and what each tool does to it.

import { type Cell, KlotskiError, type Piece, type PieceList, type Puzzle, type Solver } from "klotski-solver";
import { holds, minus, moved, same } from "./cells.js";

export type Draft = PieceList;
export type Tool = "piece" | "move" | "goal" | "wall" | "gate" | "erase";

export interface Fault {
  message: string;
  cell?: Cell;
}

export type Checked = { puzzle: Puzzle; fault?: undefined } | { puzzle?: undefined; fault: Fault };

export const BLANK: Draft = { name: null, width: 4, height: 5, rules: [], walls: [], gates: [], pieces: [], goal_by_shape: false };
const MARKS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz123456789";
/** When those run out, the Greek letters follow, and then the Cyrillic. */
const MORE_MARKS = Array.from({ length: 256 }, (_, index) => String.fromCharCode(0x3b1 + index)).filter((mark) => /\p{L}/u.test(mark));

export function draftOf({ name, width, height, rules, walls, gates, pieces, goal_by_shape }: Puzzle): Draft {
  return { name, width, height, rules, walls, gates, pieces, goal_by_shape };
}

const isInside = ({ width, height }: Draft, [row, column]: Cell): boolean => row >= 0 && row < height && column >= 0 && column < width;
const without = (cells: Cell[], gone: Cell[]): Cell[] => cells.filter((cell) => !holds(gone, cell));
const inOrder = (cells: Cell[]): Cell[] => [...cells].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
const pieceAt = (draft: Draft, cell: Cell): Piece | undefined => draft.pieces.find(({ cells }) => holds(cells, cell));

function rows(draft: Draft, figures: [mark: string, cells: Cell[] | null][]): string[] {
  const grid = Array.from({ length: draft.height }, () => Array<string>(draft.width).fill("."));
  for (const [mark, cells] of figures) {
    for (const cell of cells ?? []) if (isInside(draft, cell)) grid[cell[0]][cell[1]] = mark;
  }
  return grid.map((row) => row.join(""));
}

export function boardRows(draft: Draft): string[] {
  return rows(draft, [["#", draft.walls], ["-", draft.gates], ...draft.pieces.map((piece): [string, Cell[]] => [piece.mark, piece.cells])]);
}

export const goalRows = (draft: Draft): string[] => rows(draft, draft.pieces.map((piece) => [piece.mark, piece.goal]));

const faultAt = (cell: Cell, cause: string): Fault => ({ message: `Row ${cell[0] + 1}, column ${cell[1] + 1}: ${cause}.`, cell });

/** The solver's own reader is the judge. The draft goes to it as rows, so that a fault's place is a cell. */
export function check(ks: Solver, draft: Draft): Checked {
  if (!draft.pieces.length) return { fault: { message: "The board has no piece yet." } };
  // Rows would lose a goal that lies off the board or under another.
  for (const piece of draft.pieces) {
    const name = piece.label ?? piece.mark;
    if (piece.goal?.some((cell) => !isInside(draft, cell))) return { fault: faultAt(piece.cells[0], `the goal of piece ${name} lies off the board`) };
    const shared = piece.goal?.find((cell) => draft.pieces.some((other) => other !== piece && holds(other.goal ?? [], cell)));
    if (shared) return { fault: faultAt(shared, `the goal of piece ${name} overlaps another`) };
  }
  const quoted = (text: string): string => JSON.stringify(text);
  const head = ["version: 1", draft.name && `name: ${quoted(draft.name)}`, draft.rules.length && `rules: ${draft.rules.join(", ")}`].filter(Boolean);
  const goal = draft.pieces.some((piece) => piece.goal) ? [draft.goal_by_shape ? "target:" : "goal:", ...goalRows(draft).map(quoted)] : [];
  try {
    const puzzle = ks.puzzle([...head, ...boardRows(draft).map(quoted), ...goal].join("\n"));
    // Rows show neither labels nor a gate under a piece.
    const isLossy = draft.pieces.some((piece) => piece.label) || draft.gates.some((gate) => pieceAt(draft, gate));
    return { puzzle: isLossy ? ks.puzzle(draft) : puzzle };
  } catch (error) {
    if (!(error instanceof KlotskiError)) throw error;
    const line = (error.line ?? 0) - 1 - head.length;
    const cell: Cell = [line % (draft.height + 1), (error.column ?? 0) - 2];
    if (!isInside(draft, cell)) return { fault: { message: `The puzzle is faulty: ${error.reason}.` } };
    return { fault: faultAt(cell, error.reason) };
  }
}

/** Its goal takes the new shape too. */
function reshaped(piece: Piece, cells: Cell[]): Piece {
  return { ...piece, cells: inOrder(cells), goal: piece.goal && moved(inOrder(cells), minus(piece.goal[0], piece.cells[0])) };
}

function erased(draft: Draft, cells: Cell[]): Draft {
  const pieces = draft.pieces.map((piece) => reshaped(piece, without(piece.cells, cells))).filter((piece) => piece.cells.length);
  return { ...draft, pieces, walls: without(draft.walls, cells), gates: without(draft.gates, cells) };
}

function withPiece(draft: Draft, piece: Piece): Draft {
  return { ...draft, pieces: [...draft.pieces.filter(({ mark }) => mark !== piece.mark), piece] };
}

export function resized(draft: Draft, width: number, height: number): Draft {
  const next = { ...draft, width, height };
  return erased(next, [...draft.walls, ...draft.gates, ...draft.pieces.flatMap(({ cells }) => cells)].filter((cell) => !isInside(next, cell)));
}

/** Carries some cells along a stroke, to the last place where each of them `fits`. */
function carried(cells: Cell[], stroke: Cell[], fits: (cell: Cell) => boolean): Cell[] {
  return stroke.map((at) => moved(cells, minus(at, stroke[0]))).findLast((there) => there.every(fits)) ?? cells;
}

/** The draft after a stroke, which lists the cells that the pointer went through. */
export function stroked(draft: Draft, tool: Tool, stroke: Cell[]): Draft {
  const cells = stroke.filter((cell, index) => isInside(draft, cell) && stroke.findIndex((own) => same(own, cell)) === index);
  const piece = pieceAt(draft, stroke[0]);
  switch (tool) {
    case "piece": {
      if (piece) return withPiece(erased(draft, without(cells, piece.cells)), reshaped(piece, [...piece.cells, ...without(cells, piece.cells)]));
      const mark = [...MARKS, ...MORE_MARKS].find((mark) => !draft.pieces.some((own) => own.mark === mark));
      return mark && cells.length ? withPiece(erased(draft, cells), { mark, cells: inOrder(cells), goal: null }) : draft;
    }
    case "move": {
      if (!piece) return draft;
      const isBarred = (cell: Cell): boolean => holds(draft.walls, cell) || (!piece.goal && holds(draft.gates, cell));
      const fits = (cell: Cell): boolean => isInside(draft, cell) && !isBarred(cell) && (pieceAt(draft, cell) ?? piece) === piece;
      return withPiece(draft, { ...piece, cells: carried(piece.cells, stroke, fits) });
    }
    case "goal": {
      const owner = piece ?? draft.pieces.find(({ goal }) => goal && holds(goal, stroke[0]));
      if (!owner) return draft;
      const goal = carried(piece ? owner.cells : (owner.goal ?? []), stroke, (cell) => isInside(draft, cell));
      return withPiece(draft, { ...owner, goal: owner.goal && stroke.length === 1 ? null : goal });
    }
    case "wall":
    case "gate": {
      const key = tool === "wall" ? "walls" : "gates";
      if (holds(draft[key], stroke[0])) return { ...draft, [key]: without(draft[key], cells) };
      const cleared = erased(draft, cells);
      return { ...cleared, [key]: [...cleared[key], ...cells] };
    }
    case "erase":
      return erased(draft, cells);
  }
}
