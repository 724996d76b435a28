// The dialog that opens a puzzle: pasted, from a file, kept earlier or bundled.

import type { Puzzle, ReadOptions } from "klotski-solver";
import { titleOf } from "./aim.js";
import type { Desk } from "./desk.js";
import { BLANK, boardRows, type Draft, goalRows } from "./draft.js";
import type { Helper } from "./helper.js";
import { elementOf } from "./picture.js";
import { add, counted, grouped, part } from "./reports.js";
import { forget, keptWorks, newWork, type Work } from "./work.js";

const MOST_BYTES = 500_000;
/** A collection is shown so many puzzles at a time. */
const SHELF = 120;

export function startOpening(desk: Desk, helper: Helper): void {
  const { ks } = desk;
  const [dialog, file] = [part<HTMLDialogElement>("opening"), part<HTMLInputElement>("file")];
  const shelf = (id: string): HTMLElement => part(id).lastElementChild as HTMLElement;
  const refuse = (message: string): void => part("refusal").replaceChildren(message);
  /** What was read last, so that a change of format reads it again. */
  let source: [input: string | Uint8Array, name?: string] | undefined;

  function open(work: Work): void {
    try {
      desk.open(work);
      source = undefined;
      dialog.close();
    } catch (error) {
      refuse(`That cannot be opened: ${(error as Error).message}.`);
    }
  }

  const workOf = ({ text, par_metric, notes }: Puzzle): Work => ({ ...newWork(text, par_metric ?? "moves"), notes: notes.map((note) => note.text) });

  function offer(id: string, svg: string, name: string, remark: string, work: () => Work): HTMLElement {
    const place = add(shelf(id), "div");
    const button = add(place, "button");
    button.append(elementOf(svg), name);
    add(button, "small", remark);
    button.onclick = () => open(work());
    return place;
  }

  function offerPuzzles(id: string, puzzles: Puzzle[], first = 0): void {
    puzzles.slice(first, first + SHELF).forEach((puzzle, index) => {
      const name = puzzle.name?.split(" / ")[0] ?? `Puzzle ${grouped(first + index + 1)}`;
      offer(id, ks.picture(puzzle, { noLetters: true }), name, puzzle.par === null ? "" : `par ${grouped(puzzle.par)}`, () => workOf(puzzle));
    });
    if (first + SHELF >= puzzles.length) return;
    const more = add(shelf(id), "button", "Show more");
    more.onclick = () => {
      more.remove();
      offerPuzzles(id, puzzles, first + SHELF);
    };
  }

  /** Text that cannot be read is still offered, and says why when it is chosen. */
  function lookOf(text: string): Draft {
    try {
      return ks.puzzle(text);
    } catch {
      return BLANK;
    }
  }

  function offerWorks(): void {
    const works = keptWorks();
    part("kept").hidden = !works.length;
    shelf("kept").replaceChildren();
    for (const work of works) {
      const puzzle = work.draft ?? lookOf(work.text);
      const svg = ks.sketch(boardRows(puzzle), goalRows(puzzle), { noLetters: true });
      const place = offer("kept", svg, titleOf(puzzle.name).split(" / ")[0], work.draft ? "edited" : "played", () => work);
      if (work.id === desk.work.id) continue;
      add(place, "button", "Delete").onclick = () => {
        if (work.draft && !confirm("Delete this edited puzzle for good?")) return;
        forget(work);
        offerWorks();
      };
    }
  }

  function read(input: string | Uint8Array, name?: string): void {
    source = [input, name];
    const [format, encoding, tileGoal] = ["format", "encoding", "tile-goal"].map((id) => part<HTMLSelectElement>(id).value || undefined);
    part("found").hidden = true;
    refuse("");
    if (input.length > MOST_BYTES) return refuse(`This page reads at most ${counted(MOST_BYTES, "bytes")}. The command “klotski batch” reads any number of puzzles.`);
    helper.run("read", input, { name, format, encoding, tileGoal: tileGoal as ReadOptions["tileGoal"] }, {
      done: (puzzles) => {
        if (puzzles.length === 1) return open(workOf(puzzles[0]));
        part("found").hidden = false;
        (part("found").firstElementChild as HTMLElement).textContent = `${counted(puzzles.length, "puzzles")} in ${name ?? "the text"}`;
        shelf("found").replaceChildren();
        offerPuzzles("found", puzzles);
      },
      failed: ({ message }) => {
        refuse(message.replace(/^<(?:text|argument)>:(?:(\d+):)?(?:(\d+):)? /, (_, line, column) => (line ? `Line ${line}${column ? `, column ${column}` : ""}: ` : "")));
        part<HTMLDetailsElement>("reading").open ||= /the (format|encoding|tile goal)/.test(message);
      },
    });
  }

  async function readFile(chosen: File | undefined): Promise<void> {
    if (chosen) read(new Uint8Array(await chosen.slice(0, MOST_BYTES + 1).arrayBuffer()), chosen.name);
    file.value = "";
  }

  function show(): void {
    if (!shelf("bundled").children.length) offerPuzzles("bundled", ks.bundled());
    refuse("");
    if (!dialog.open) dialog.showModal();
    offerWorks();
  }

  for (const name of ks.formats()) add(part("format"), "option", name);
  part("open").onclick = show;
  part("read").onclick = () => read(part<HTMLTextAreaElement>("pasted").value);
  part("pasted").oninput = () => {
    source = undefined;
  };
  part("reading").onchange = () => source && read(...source);
  part("choose").onclick = () => file.click();
  file.onchange = () => readFile(file.files?.[0]);
  part("blank").onclick = () => open({ ...newWork(""), draft: BLANK });
  document.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  document.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    show();
    readFile(event.dataTransfer.files[0]);
  };
}
