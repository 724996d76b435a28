// The title, the goal and the rules of the puzzle on the desk.

import type { Metric, Puzzle } from "klotski-solver";
import type { Desk } from "./desk.js";
import { goalOf } from "./picture.js";
import { part } from "./reports.js";

export const titleOf = (name: string | null | undefined): string => name || "A sliding-block puzzle";

function rules({ goal, goal_by_shape, pieces, gates, rules }: Puzzle): string {
  const named = pieces.filter((piece) => piece.goal);
  const sentences = [
    !goal && "There is none. In Edit, the Goal tool sets one.",
    goal && goal_by_shape && "Fill each shape that is shown, with any piece of that shape.",
    goal && !goal_by_shape && (named.length === 1 ? `Bring ${named[0].label ?? named[0].mark} to the dashed outline.` : "Bring the pieces to the places that are shown."),
    rules.includes("axis") && "A long piece slides only along its length.",
    gates.length > 0 && "Only a piece that the goal names may enter a shaded gate.",
  ];
  return sentences.filter(Boolean).join(" ");
}

export function startAim(desk: Desk): void {
  const metric = part<HTMLSelectElement>("metric");
  metric.onchange = () => desk.countIn(metric.value as Metric);
  desk.on("puzzle", () => {
    const { ks, puzzle, work } = desk;
    document.title = part("title").textContent = titleOf((puzzle ?? work.draft)?.name);
    metric.value = work.metric;
    part("goal").hidden = !puzzle?.goal;
    part("goal").replaceChildren(puzzle?.goal ? goalOf(ks, puzzle) : "");
    part("rules").textContent = puzzle ? rules(puzzle) : "";
    const isImplied = puzzle?.goal && work.draft?.pieces.every((piece) => !piece.goal);
    const notes = [...(isImplied ? ["with no goal drawn, the only 2x2 must reach the bottom centre"] : []), ...(work.notes ?? []), ...(puzzle?.notes ?? []).map(({ text }) => text)];
    part("notes").textContent = [...new Set(notes)].map((note) => `Note: ${note}.`).join(" ");
  });
}
