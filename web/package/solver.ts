// What `load` gives. Every function runs to its end on the calling thread.

import { call, textOf, utf8Of } from "./call.js";
import * as native from "./native.js";
import { Position } from "./position.js";
import type * as Klotski from "./types.js";
import type { Move, Puzzle, PuzzleSource, SearchOptions } from "./types.js";

/** Reads and checks one puzzle. */
export function puzzle(source: PuzzleSource, options: Klotski.ReadOptions = {}): Puzzle {
  return JSON.parse(call(options, (settings) => native.puzzle(textOf(source), settings)));
}

/** Reads every puzzle in the text or the bytes of a file. */
export function read(file: string | Uint8Array, { name = "<text>", encoding, ...options }: Klotski.FileOptions = {}): Puzzle[] {
  const lines = call(options, (settings) => native.read(name, utf8Of(file, name, encoding), settings));
  return lines.split("\n").slice(0, -1).map((line) => JSON.parse(line));
}

/** The names that the option `format` takes. */
export function formats(): string[] {
  return native.formats();
}

/** Every puzzle that is built in. */
export function bundled(): Puzzle[] {
  return JSON.parse(native.bundled());
}

/** A puzzle as the text of a file. */
export function write(source: PuzzleSource, format: "text" | "json" | "pieces" = "text"): string {
  return call({}, () => native.write(textOf(source), String(format)));
}

/** The start of a puzzle, ready to be played. */
export function position(source: PuzzleSource, options: Klotski.ReadOptions = {}): Position {
  return new Position(puzzle(source, options));
}

/** An optimal solution. At a limit, the best solution known and a bound. */
export function solve(source: PuzzleSource, options: SearchOptions = {}): Klotski.Solution {
  return JSON.parse(call(options, (settings) => native.solve(textOf(source), settings)));
}

/** The number of moves left, and every optimal next move. */
export function hint(source: PuzzleSource, options: SearchOptions = {}): Klotski.Hint {
  return JSON.parse(call(options, (settings) => native.hint(textOf(source), settings)));
}

/** Plays some moves, which may be written in any notation, and compares them with the optimum. */
export function verify(source: PuzzleSource, moves: string | readonly Move[], options: Klotski.VerifyOptions = {}): Klotski.Verdict {
  const isListed = typeof moves !== "string";
  const written = isListed ? JSON.stringify(moves ?? null) : moves;
  return JSON.parse(call(options, (settings) => native.verify(textOf(source), written, isListed, settings)));
}

/** Visits every layout that can be reached, and lists the exit layouts. */
export function explore(source: PuzzleSource, options: Klotski.ExploreOptions = {}): Klotski.Exploration {
  return JSON.parse(call(options, (settings) => native.explore(textOf(source), settings)));
}

/** The start and the goal, as SVG. In a bare picture, each piece is a group whose `data-mark` is its mark. */
export function picture(source: PuzzleSource, options: Klotski.PictureOptions = {}): string {
  return call(options, (settings) => native.picture(textOf(source), settings));
}

/** A bare picture for an editor, whose rows and goal need not make a puzzle yet. */
export function sketch(rows: readonly string[], goal: readonly string[] = [], options: Klotski.PictureOptions = {}): string {
  return call(options, (settings) => native.sketch(rows.map(String), goal.map(String), settings));
}

/** Solves a puzzle, and draws the solution as an SVG that plays it. */
export function animation(source: PuzzleSource, options: SearchOptions = {}): string {
  return call(options, (settings) => native.drawSolution(textOf(source), false, settings));
}

/** Solves a puzzle, and draws the board after each move as one SVG. */
export function strip(source: PuzzleSource, options: SearchOptions = {}): string {
  return call(options, (settings) => native.drawSolution(textOf(source), true, settings));
}

/** Explores a puzzle, and writes the HTML page of `klotski explore --report`. It throws at a limit. */
export function report(source: PuzzleSource, options: SearchOptions = {}): string {
  return call(options, (settings) => native.report(textOf(source), settings));
}
