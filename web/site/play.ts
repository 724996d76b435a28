// The counts, the hint and the solution, beside the board.

import type { Move } from "klotski-solver";
import { type Adviser, isProved, type Outlook } from "./adviser.js";
import { type Board, MILLISECONDS_A_CELL } from "./board.js";
import { arrows } from "./cells.js";
import type { Desk } from "./desk.js";
import { isForPlay, startHands } from "./hands.js";
import { add, counted, grouped, part } from "./reports.js";

/** Between two moves that play themselves. */
const PAUSE = 130;

function figure({ route, least }: Outlook): string {
  if (least === Infinity) return "none";
  if (!route) return `≥ ${grouped(least)}`;
  return route.length === least ? grouped(least) : `${grouped(least)}–${grouped(route.length)}`;
}

/** Returns a function that plays some moves, one after another. */
export function startPlay(desk: Desk, board: Board, adviser: Adviser): (moves: Move[]) => void {
  const spelt = ({ piece, path }: Move): string => `${board.piece(piece)?.label ?? piece}\u00a0${arrows(path)}`;
  /** What has been asked for, and may have to wait for the search. */
  let wish: "hint" | "solve" | undefined;
  let timer: number | undefined;

  function pause(): void {
    clearTimeout(timer);
    [timer, wish] = [undefined, undefined];
    part("solve").textContent = "Solve";
  }

  function perform([move, ...rest]: Move[]): void {
    pause();
    if (rest.length) {
      timer = setTimeout(() => perform(rest), MILLISECONDS_A_CELL * move.path.length + PAUSE);
      part("solve").textContent = "Pause";
    }
    if (move) desk.play(move);
  }

  function advice(): string {
    const { puzzle, position, work, view, made } = desk;
    const outlook = view === "edit" ? adviser.start : adviser.here;
    if (!puzzle) return "";
    if (!puzzle.goal) return "This puzzle has no goal yet.";
    if (outlook?.least === Infinity) return "It is proved that there is no solution.";
    if (view !== "edit" && position?.isSolved && made) {
      return `Solved in ${counted(made, work.metric)}${made === adviser.start?.least ? ", which is the optimum" : ""}.`;
    }
    if (outlook?.least === 0) return "The start already meets the goal.";
    if (wish === "hint" && outlook?.route) return `${isProved(outlook) ? "An optimal move" : "The best move known"} is ${spelt(outlook.route[0])}.`;
    if (outlook && !outlook.route) return "No solution is known so far.";
    return outlook?.route && !isProved(outlook) ? `The best solution known has ${counted(outlook.route.length, work.metric)}.` : "";
  }

  function listRoute(): void {
    const route = (part<HTMLDetailsElement>("route").open && adviser.here?.route) || [];
    part("moves").replaceChildren();
    route.forEach((move, index) => {
      const item = add(part("moves"), "li");
      add(item, "small", `${index + 1}.`);
      item.append(` ${spelt(move)}`);
      item.onclick = () => act(() => desk.play(...route.slice(0, index + 1)));
    });
  }

  function refresh(): void {
    const { here, start, isBusy } = adviser;
    if (wish === "solve" && here?.route) return perform(here.route);
    part("made").textContent = grouped(desk.made);
    part("made-label").textContent = `${desk.work.metric} made`;
    for (const [id, outlook] of [["needed", here], ["optimum", start]] as const) {
      part(id).ariaBusy = String(!outlook && isBusy);
      if (outlook || !isBusy || !part(id).textContent) part(id).textContent = outlook ? figure(outlook) : "–";
    }
    // A disabled button would drop the keyboard's focus.
    const canAdvise = here ? Boolean(here.route?.length) : isBusy;
    const usable = { undo: desk.canUndo, restart: desk.work.moves.length > 0, hint: canAdvise, solve: canAdvise || timer !== undefined };
    for (const [id, isUsable] of Object.entries(usable)) part(id).ariaDisabled = String(!isUsable);
    board.point(wish === "hint" ? here?.route?.[0] : undefined);
    part("advice").textContent = advice();
    listRoute();
  }

  function act(action: () => void): void {
    pause();
    action();
    refresh();
  }

  const ask = (what: typeof wish): void => act(() => (wish = adviser.here?.least === 0 ? undefined : what));
  part("undo").onclick = () => act(() => desk.undo());
  part("restart").onclick = () => act(() => desk.restart());
  part("hint").onclick = () => ask("hint");
  part("solve").onclick = () => ask(timer === undefined ? "solve" : undefined);
  part("route").ontoggle = listRoute;
  document.addEventListener("keydown", (event) => {
    const isUndo = event.key === "Backspace" || (event.key === "z" && (event.ctrlKey || event.metaKey));
    if (!isForPlay(desk, event) || !(isUndo || event.key === "?")) return;
    event.preventDefault();
    part(isUndo ? "undo" : "hint").click();
  });

  startHands(desk, board, () => {
    pause();
    desk.isReplay = false;
  });
  desk.on("puzzle", pause);
  desk.on("view", () => (desk.view === "edit" ? act(pause) : refresh()));
  adviser.onlearn = refresh;
  return perform;
}
