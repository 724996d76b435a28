// Moves pieces by dragging, by tapping and by the keys.

import type { Cell } from "klotski-solver";
import type { Board } from "./board.js";
import { ARROW_KEYS, floored, holds, minus, plus, same, STEPS, track, travel } from "./cells.js";
import type { Desk } from "./desk.js";
import { pointOf } from "./picture.js";

/** A piece in the hand. */
interface Grip {
  pointer: number;
  mark: string;
  grasped: Cell;
  /** A shortest path to each place that it can reach. A place is counted from where it stands. */
  reach: Map<string, string>;
  path: string;
}

const gap = (a: Cell, b: Cell): number => Math.hypot(...minus(a, b));

/** Walks the piece towards the pointer, and returns where to draw it. */
function drag(grip: Grip, wanted: Cell): Cell {
  const ways = (from: Cell): string[] => Object.keys(STEPS).filter((way) => grip.reach.has(String(plus(from, STEPS[way]))));
  for (;;) {
    const at = travel(grip.path);
    const [nearest] = ways(at).sort((a, b) => gap(plus(at, STEPS[a]), wanted) - gap(plus(at, STEPS[b]), wanted));
    if (!nearest || gap(plus(at, STEPS[nearest]), wanted) >= gap(at, wanted)) break;
    // A path that comes back on itself loses its loop.
    const again = track(grip.path).findIndex((place) => same(place, plus(at, STEPS[nearest])));
    grip.path = again < 0 ? grip.path + nearest : grip.path.slice(0, again);
  }
  // A quick hand may cut a corner that the piece has to go round.
  const under = floored(plus(wanted, [0.5, 0.5]));
  if (!same(under, travel(grip.path))) grip.path = grip.reach.get(String(under)) ?? grip.path;
  const at = travel(grip.path);
  const pull = ([row, column]: Cell): number => Math.min(0.5, row * (wanted[0] - at[0]) + column * (wanted[1] - at[1]));
  const [lean] = ways(at).map((way) => STEPS[way]).filter((step) => pull(step) > 0).sort((a, b) => pull(b) - pull(a));
  return lean ? plus(at, [lean[0] * pull(lean), lean[1] * pull(lean)]) : at;
}

/** `ontouch` is called before the player moves anything. */
export function startHands(desk: Desk, board: Board, ontouch: () => void): void {
  const { element } = board;
  let grip: Grip | undefined;

  function reach(mark: string): Map<string, string> {
    const own = desk.position?.legalMoves().filter(({ piece }) => piece === mark) ?? [];
    return new Map(["", ...own.map(({ path }) => path)].map((path) => [String(travel(path)), path]));
  }

  /** Sends a piece the shortest way that covers a cell. */
  function send(mark: string, cell: Cell): void {
    const covers = (path: string): boolean => holds(board.piece(mark)?.cells ?? [], minus(cell, travel(path)));
    const [path] = [...reach(mark).values()].filter(covers).sort((a, b) => a.length - b.length);
    if (path) desk.play({ piece: mark, path });
  }

  element.onpointerdown = (event) => {
    if (event.button || grip || !desk.position) return;
    event.preventDefault();
    ontouch();
    const grasped = pointOf(element, event);
    const mark = desk.position.puzzle.pieces.find(({ cells }) => holds(cells, floored(grasped)))?.mark;
    if (mark === undefined) return board.chosen && send(board.chosen, floored(grasped));
    board.focus(mark);
    element.setPointerCapture(event.pointerId);
    grip = { pointer: event.pointerId, mark, grasped, reach: reach(mark), path: "" };
  };
  // The browser would otherwise take the focus from the chosen piece.
  element.onmousedown = (event) => event.preventDefault();
  element.onpointermove = (event) => {
    if (grip?.pointer === event.pointerId) board.hold(grip.mark, drag(grip, minus(pointOf(element, event), grip.grasped)));
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (grip?.pointer !== event.pointerId) return;
    const { mark, path } = grip;
    grip = undefined;
    if (path && event.type === "pointerup") desk.play({ piece: mark, path });
    else board.settle();
  };
  desk.on("position", () => {
    grip = undefined;
  });

  document.addEventListener("keydown", (event) => {
    if (!isForPlay(desk, event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const [way, mark] = [ARROW_KEYS[event.key], board.chosen];
    const named = [event.key, event.key.toUpperCase()].find((key) => board.piece(key));
    if (way && mark) {
      ontouch();
      if (reach(mark).get(String(STEPS[way])) === way) desk.play({ piece: mark, path: way });
    } else if (named) board.focus(named);
    else return;
    event.preventDefault();
  });
}

/** Whether a key is meant for the game, and not for a field or a dialog. */
export function isForPlay(desk: Desk, { target }: KeyboardEvent): boolean {
  return desk.view !== "edit" && !document.querySelector("dialog[open]") && !(target as Element).closest?.("input, select, textarea");
}
