// The one puzzle that every view shows, and the moves that have been made in it.

import type { Metric, Move, Position, Puzzle, Solver } from "klotski-solver";
import { check, type Draft, type Fault } from "./draft.js";
import { newWork, type Work } from "./work.js";

export type View = "play" | "edit" | "explore";
/** A new puzzle or metric is followed by a change of position. */
type Change = "puzzle" | "position" | "view";

const MOST_UNDOS = 30;

export class Desk {
  readonly ks: Solver;
  work = newWork("");
  view: View = "play";
  /** There is either a fault, or else a puzzle and a position in it. */
  puzzle?: Puzzle;
  position?: Position;
  fault?: Fault;
  /** Whether the moves are not the player's own, and so not worth keeping through a restart. */
  isReplay = false;
  #listeners: [Change, (played?: Move) => void][] = [];

  constructor(ks: Solver) {
    this.ks = ks;
  }

  /** A listener to the position is given the move, if just one was played. */
  on(change: Change, listener: (played?: Move) => void): void {
    this.#listeners.push([change, listener]);
  }

  #tell(change: Change, played?: Move): void {
    for (const [wanted, listener] of this.#listeners) if (wanted === change) listener(played);
  }

  show(view: View): void {
    this.view = this.fault ? "edit" : view;
    this.#tell("view");
  }

  /** If the work cannot be read it throws, and the desk is as it was. */
  open(work: Work): void {
    const { puzzle, fault } = work.draft ? check(this.ks, work.draft) : { puzzle: this.ks.puzzle(work.text), fault: undefined };
    const position = puzzle && this.ks.position(puzzle);
    position?.play(...work.moves);
    Object.assign(this, { work, puzzle, position, fault, isReplay: false });
    this.#tell("puzzle");
    this.#tell("position");
    if (fault && this.view !== "edit") this.show("edit");
  }

  /** The moves go, unless the change `spares` them. */
  edit(next: Draft, spares: boolean): void {
    const { draft, notes, moves, abandoned } = this.work;
    const earlier = [...this.work.earlier, { draft, notes, moves }].slice(-MOST_UNDOS);
    const game = spares ? { moves, abandoned } : { moves: [], abandoned: [] };
    this.open({ ...this.work, ...game, draft: next, notes: [], earlier, changed: Date.now() });
  }

  undoEdit(): void {
    const { earlier } = this.work;
    if (!earlier.length) return;
    const { draft, notes, moves } = earlier[earlier.length - 1];
    this.open({ ...this.work, draft, notes, moves, abandoned: [], earlier: earlier.slice(0, -1), changed: Date.now() });
  }

  countIn(metric: Metric): void {
    this.open({ ...this.work, metric, changed: Date.now() });
  }

  /** The moves so far in the metric, where those of one piece in a row may count as one. */
  get made(): number {
    const { moves, metric } = this.work;
    // The solver counts only towards a goal, and a puzzle without one can still be played.
    const steps = moves.flatMap(({ piece, path }) => [...path].map((way) => (metric === "moves" ? piece : piece + way)));
    return steps.filter((step, index) => metric === "steps" || step !== steps[index - 1]).length;
  }

  get canUndo(): boolean {
    return this.work.moves.length + this.work.abandoned.length > 0;
  }

  play(...moves: readonly Move[]): void {
    this.position?.play(...moves);
    this.#moved(moves.length === 1 ? moves[0] : undefined);
  }

  /** At the start, it takes back the restart. */
  undo(): void {
    if (!this.position?.undo()) {
      this.position?.play(...this.work.abandoned);
      Object.assign(this, { work: { ...this.work, abandoned: [] }, isReplay: false });
    }
    this.#moved();
  }

  restart(): void {
    if (!this.puzzle || !this.work.moves.length) return;
    if (!this.isReplay) this.work = { ...this.work, abandoned: this.work.moves };
    this.position = this.ks.position(this.puzzle);
    this.#moved();
  }

  #moved(played?: Move): void {
    this.work = { ...this.work, moves: [...(this.position?.history ?? [])], changed: Date.now() };
    this.#tell("position", played);
  }
}
