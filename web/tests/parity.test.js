// The module has 32-bit addresses. Its answers must be the command's, or else a limit.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "../dist/package/node.js";
import { inRepository, klotski } from "./support.js";

const ks = await load();
let seed = 1;
function below(count) {
  seed = (seed * 48271) % 2147483647;
  return Math.floor((seed / 2147483647) * count);
}

const SHAPES = [[[0, 0]], [[0, 0]], [[0, 0], [0, 1]], [[0, 0], [1, 0]], [[0, 0], [0, 1], [1, 1]], [[0, 0], [0, 1], [1, 0], [1, 1]], [[0, 0], [0, 1], [0, 2]]];

/** Its goal has some of the pieces where a random walk left them, or now and then upside down. */
function randomPuzzle(height, width, empty) {
  const grid = Array.from({ length: height }, () => Array(width).fill("."));
  if (!below(3)) grid[below(height)][below(width)] = "#-"[below(2)];
  for (let tries = 0, mark = 0x100; tries < 40 * width * height; tries++) {
    const [row, column] = [below(height), below(width)];
    const cells = SHAPES[below(SHAPES.length)].map(([down, across]) => [row + down, column + across]);
    const isRoomLeft = grid.flat().filter((cell) => cell === ".").length >= empty + cells.length;
    if (!isRoomLeft || cells.some(([y, x]) => grid[y]?.[x] !== ".")) continue;
    for (const [y, x] of cells) grid[y][x] = String.fromCharCode(mark);
    mark++;
  }
  const start = { version: 1, board: grid.map((row) => row.join("")), rules: below(5) ? [] : ["axis"] };
  const position = ks.position(start);
  for (let turn = 0; turn < 30; turn++) {
    const moves = position.legalMoves();
    if (moves.length) position.play(moves[below(moves.length)]);
  }
  const named = position.puzzle.pieces.filter((_, index) => index === 0 || !below(3)).map(({ mark }) => mark);
  const goal = position.board.map((row) => [...row].map((mark) => (named.includes(mark) ? mark : ".")).join(""));
  const isTurned = !below(4) && position.puzzle.pieces.every(({ cells }) => cells.length !== 3) && !start.board.join().match(/[#-]/);
  return { ...start, [below(4) ? "goal" : "target"]: isTurned ? goal.reverse() : goal };
}

function assertSame(command, puzzle, options) {
  const flags = Object.entries(options).map(([name, value]) => `--${name.replace("States", "-states")}${value === true ? "" : `=${value}`}`);
  const { run: _, ...native } = JSON.parse(klotski([command, "-", "--json", ...flags], JSON.stringify(puzzle)));
  const { run: __, ...own } = ks[command](puzzle, options);
  assert.deepEqual(own, native, `${command} ${flags} ${JSON.stringify(puzzle)}`);
  return own;
}

test("seeded puzzles get the command's answers", () => {
  const statuses = new Set();
  for (let round = 0; round < 90; round++) {
    // The larger boards need keys of many words.
    const [height, width] = round % 6 === 5 ? [7 + below(6), 7 + below(6)] : [3 + below(3), 3 + below(3)];
    const [puzzle, metric] = [randomPuzzle(height, width, 2 + below(3)), ["moves", "slides", "steps"][below(3)]];
    statuses.add(assertSame("solve", puzzle, { metric, maxStates: 20_000 }).status);
    assertSame("explore", puzzle, { metric, maxStates: 20_000, [round % 2 ? "stats" : "solutions"]: true });
  }
  assert.ok(statuses.has("solved") && statuses.has("unsolvable"), [...statuses].join());
});

test("tables, beams and the classic's statistics are the command's", () => {
  assertSame("explore", { board: ks.puzzle("classic").board }, { stats: true });
  const hard = ks.read(readFileSync(inRepository("data/hard.txt")));
  for (const name of ["Dense 6x6", "Rush Hour 9x9", "Sorted blocks 6x6", "Tiles 6x6"]) {
    assert.ok(assertSame("solve", JSON.parse(ks.write(hard.find((puzzle) => puzzle.name === name), "json")), { any: true }).best);
  }
});

test("a count that passes 64 bits is exact", () => {
  const rows = (first, last) => Array.from({ length: 16 }, (_, row) => (row === 0 ? first : row === 15 ? last : "").padEnd(16, "."));
  const puzzle = { board: rows("A", "..B"), goal: rows("...............B", "...............A") };
  assert.ok(BigInt(assertSame("explore", puzzle, { metric: "steps" }).optimal_solutions) > 2n ** 64n);
});

test("what does not fit ends as a limit", () => {
  const rows = Array.from({ length: 11 }, (_, row) => Array.from({ length: 11 }, (_, column) => (11 * row + column + 1) % 121));
  const tiles = JSON.stringify(rows.with(0, rows[0].with(0, 2).with(1, 3).with(2, 1)));
  assert.equal(ks.explore(tiles, { memory: 2 ** 24 }).limit, "memory");
  assert.throws(() => ks.report(tiles, { memory: 2 ** 24 }), { limit: "memory" });
  // This is more than 32 bits can address.
  const { best, solution } = ks.solve(tiles, { any: true, memory: 2 ** 40 });
  assert.ok(ks.verify(tiles, solution ?? best.solution, { search: false }).reaches_goal);
});
