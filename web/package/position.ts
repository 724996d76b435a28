import { call } from "./call.js";
import * as native from "./native.js";
import type { Metric, Move, Puzzle } from "./types.js";

const OPPOSITE: Record<string, string> = { U: "D", D: "U", L: "R", R: "L" };

/** A puzzle in play: where each piece stands now, and the moves that led there. */
export class Position {
  #now: [puzzle: Puzzle, isSolved: boolean];
  #history: Move[] = [];

  /** Use `position` of what `load` gives. */
  constructor(start: Puzzle) {
    this.#now = Position.#after(start, []);
  }

  static #after({ text }: Puzzle, moves: Move[]): [Puzzle, boolean] {
    return JSON.parse(call({}, () => native.play(text, JSON.stringify(moves))));
  }

  /** The puzzle that starts here. Give it to `hint` or `solve`. */
  get puzzle(): Puzzle {
    return this.#now[0];
  }

  get board(): string[] {
    return this.puzzle.board;
  }

  get isSolved(): boolean {
    return this.#now[1];
  }

  get history(): readonly Move[] {
    return this.#history;
  }

  /** One move, along a shortest path, to each layout that is a single move away. */
  legalMoves(metric: Metric = "moves"): Move[] {
    return JSON.parse(call({ metric }, (settings) => native.legalMoves(this.puzzle.text, settings)));
  }

  /** Plays some moves in turn. If any is illegal it throws, and the position is as it was. */
  play(...moves: Move[]): void {
    this.#now = Position.#after(this.puzzle, moves);
    this.#history.push(...moves.map(({ piece, path }) => ({ piece, path })));
  }

  /** Takes the last move back and returns it, unless none has been played. */
  undo(): Move | undefined {
    const last = this.#history.pop();
    if (!last) return undefined;
    const path = [...last.path.toUpperCase()].reverse().map((way) => OPPOSITE[way]).join("");
    this.#now = Position.#after(this.puzzle, [{ piece: last.piece, path }]);
    return last;
  }
}
