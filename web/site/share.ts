// The dialog with the link, the text and the files of the puzzle on the desk.

import type { Puzzle } from "klotski-solver";
import type { Desk } from "./desk.js";
import { add, download, part } from "./reports.js";
import { linkTo } from "./work.js";

export function startSharing(desk: Desk): void {
  const { ks } = desk;
  const files: [label: string, ending: string, write: (puzzle: Puzzle) => string][] = [
    ["Text", ".txt", (puzzle) => ks.write(puzzle)],
    ["JSON", ".json", (puzzle) => ks.write(puzzle, "json")],
    ["Piece list", ".pieces.json", (puzzle) => ks.write(puzzle, "pieces")],
    ["Picture", ".svg", (puzzle) => ks.picture(puzzle)],
    ["Your moves", ".moves.txt", () => desk.work.moves.map(({ piece, path }) => `${piece} ${path}\n`).join("")],
  ];
  part("share").onclick = () => {
    const { puzzle, work } = desk;
    if (!puzzle) return;
    part("link").textContent = linkTo(puzzle.text, work.metric);
    part("text").textContent = ks.write(puzzle);
    part("files").replaceChildren();
    const stem = puzzle.name?.split(" / ")[0].toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "puzzle";
    for (const [label, ending, write] of files.filter(([, , write]) => write(puzzle))) {
      add(part("files"), "button", label).onclick = () => download(stem + ending, write(puzzle), "application/octet-stream");
    }
    part<HTMLDialogElement>("sharing").showModal();
  };
  desk.on("puzzle", () => {
    part<HTMLButtonElement>("share").disabled = !desk.puzzle;
  });
}
