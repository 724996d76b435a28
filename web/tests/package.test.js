// The package, as a program that installed it sees it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { KlotskiError, load } from "../dist/package/node.js";
import { inRepository, run, scratch } from "./support.js";

const ks = await load();

test("it installs from its tarball, with types, and the manual's example runs", () => {
  const cwd = scratch();
  const tarball = run("npm", ["pack", "--silent", inRepository("web/dist/package")], { cwd }).trim();
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  run("npm", ["install", "--offline", "--no-audit", tarball], { cwd });
  const [, example] = readFileSync(inRepository("docs/web.md"), "utf8").match(/```js\n(.*?)```/s);
  writeFileSync(join(cwd, "example.ts"), example);
  run(inRepository("web/node_modules/.bin/tsc"), ["--strict", "--module", "nodenext", "--target", "es2022", "example.ts"], { cwd });
  const expected = [...example.matchAll(/console\.log.*\/\/ (.*)/g)].map((match) => `${match[1]}\n`);
  assert.equal(run("node", ["example.js"], { cwd }), expected.join(""));
});

test("the module is at most a megabyte when it is compressed", () => {
  assert.ok(gzipSync(readFileSync(inRepository("web/dist/package/klotski.wasm")), { level: 9 }).length <= 1e6);
});

test("bad input names its place and its cause, and leaves the module usable", () => {
  const faults = [
    [() => ks.solve("AB\nBA"), { message: /^<text>:2:2: piece A lies in separate places/, line: 2, column: 2 }],
    [() => ks.solve("clasic"), /did you mean "classic"/],
    [() => ks.solve("A./.."), /no goal/],
    [() => ks.solve("classic", { metric: "leaps" }), /leaps/],
    [() => ks.solve("classic", { timout: 1 }), /unknown field `timout`/],
    [() => ks.solve("classic", { timeout: -1 }), /timeout must be above 0/],
    [() => ks.solve("classic", { timeout: NaN }), /timeout is NaN/],
    [() => ks.solve(undefined), TypeError],
    [() => ks.read("AB.\n\nAB\nBA", { name: "pack.txt" }), /^KlotskiError: pack.txt:4:2/],
    [() => ks.read(new Uint8Array([0xb2, 0xdc, 0x2e])), /encoding/],
    [() => ks.verify("classic", [{ piece: "G", path: "X" }]), /U, D, L and R/],
    [() => ks.write("classic", "xml"), KlotskiError],
    [() => ks.report("classic", { maxStates: 10 }), { limit: "states" }],
  ];
  for (let round = 0; round < 200; round++) for (const [call, error] of faults) assert.throws(call, error);
  assert.equal(ks.solve("classic").optimal, 81);
});

test("a position plays, refuses and undoes", () => {
  const position = ks.position("classic");
  assert.equal(position.legalMoves("steps").length, 4);
  assert.throws(() => position.play({ piece: "G", path: "D" }, { piece: "B", path: "D" }), /piece E is in the way/);
  assert.deepEqual([position.board, position.history], [ks.puzzle("classic").board, []]);
  while (!position.isSolved) position.play(ks.hint(position.puzzle).next[0]);
  assert.equal(ks.verify("classic", position.history).excess, 0);
  while (position.undo());
  assert.deepEqual(position.board, ks.puzzle("classic").board);
  assert.equal(ks.verify("classic", "G down, H down", { search: false }).length.steps, 2);
});

test("a puzzle keeps its labels, and a gate under a piece, in play and in every format", () => {
  assert.equal(ks.position("fifteen-1").puzzle.pieces.at(-1).label, "15");
  const position = ks.position("A-.\ngoal:\n..A");
  position.play({ piece: "A", path: "R" });
  for (const format of ["text", "json", "pieces"]) assert.deepEqual(ks.puzzle(ks.write(position.puzzle, format)).gates, [[0, 1]]);
  assert.equal(ks.read(Buffer.from("name: \xb6\xfe\nAB.", "latin1"), { encoding: "gbk" })[0].name, "二");
  assert.deepEqual(ks.read(Buffer.from("\ufeffAB.\r\n\r\nname: 二\r\nA.B", "utf16le")).map(({ name }) => name), [null, "二"]);
});

test("progress is told, and an error from it stops the search", () => {
  const depths = [];
  const progress = ({ depth }) => {
    if (depths.push(depth) === 5) throw new RangeError("enough");
  };
  assert.throws(() => ks.explore("euler-766", { progress }), /enough/);
  assert.equal(depths.length, 5);
  assert.equal(ks.solve("classic").optimal, 81);
});

test("pictures keep text as text", () => {
  const puzzle = { name: "<b>&", board: ["<&.", "..."], goal: ["...", "..<"] };
  for (const svg of [ks.picture(puzzle), ks.animation(puzzle), ks.strip(puzzle)]) assert.match(svg, /<title>&lt;b&gt;&amp;<\/title>/);
  assert.match(ks.picture(puzzle, { bare: true }), /data-mark="&#60;"/);
  assert.equal(ks.sketch(["A.A", "#.B"]).match(/data-mark/g).length, 2);
});
