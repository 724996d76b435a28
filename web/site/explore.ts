// The state graph, the exit layouts and the statistics. They are the parts of the solver's own report.

import type { Move, Piece, Puzzle } from "klotski-solver";
import { corner, minus } from "./cells.js";
import type { Desk } from "./desk.js";
import { type Helper, MEMORY, showProgress } from "./helper.js";
import { add, cornerAt, counted, data, download, grouped, type Layouts, part, startGraph } from "./reports.js";

const MOST_LAYOUTS = 10_000_000;

/** A report numbers the pieces in the order of their marks. */
const numbered = ({ pieces }: Puzzle): Piece[] => pieces.toSorted((a, b) => (a.mark.codePointAt(0) ?? 0) - (b.mark.codePointAt(0) ?? 0));

/** The vertex that has most pieces where the puzzle has them, and whether it has all. */
function likeliest(layouts: Layouts, puzzle: Puzzle): [vertex: number, isExact: boolean] {
  const pieces = numbered(puzzle);
  // Pieces of one shape stand in for each other, unless the goal names them.
  const kinds = pieces.map(({ mark, cells, goal }) => (goal && !puzzle.goal_by_shape ? `mark ${mark}` : String(cells.map((cell) => minus(cell, corner(cells))))));
  const places = pieces.map(({ cells }) => corner(cells)).map(([row, column]) => row * layouts.columns + column);
  const fitting = kinds.map((kind) => new Set(places.filter((_, other) => kinds[other] === kind)));
  let [best, fewest] = [0, Infinity];
  for (let vertex = 0; vertex < layouts.points.length && fewest > 0; vertex++) {
    let misses = 0;
    for (let piece = 0; piece < pieces.length && misses < fewest; piece++) {
      if (!fitting[piece].has(cornerAt(layouts, pieces.length, vertex, piece))) misses++;
    }
    if (misses < fewest) [best, fewest] = [vertex, misses];
  }
  return [best, fewest === 0];
}

export function startExplorer(desk: Desk, helper: Helper, perform: (moves: Move[]) => void): void {
  const [line, findings] = [part("exploring"), part("findings")];
  let isBegun = false;
  let follow = (): void => {};

  function show(html: string, puzzle: Puzzle): void {
    const report = new DOMParser().parseFromString(html, "text/html");
    const graph = report.querySelector("#graph");
    findings.append(...report.querySelectorAll("header .figures, section:has(> #exits), #statistics, template"));
    add(findings, "p").append(Object.assign(document.createElement("button"), { textContent: "Save this as a report", onclick: () => download("report.html", html, "text/html") }));
    showProgress(line, graph ? "" : "The graph is too large to draw.");

    const marks = numbered(puzzle).map(({ mark }) => mark);
    const routes = data<{ moves: string }[]>("routes");
    for (const button of findings.querySelectorAll<HTMLElement>("[data-route]")) {
      button.onclick = () => {
        const written = routes[Number(button.dataset.route)].moves.matchAll(/(\d+)([UDLR]+)/g);
        desk.restart();
        desk.isReplay = true;
        perform([...written].map(([, piece, path]) => ({ piece: marks[Number(piece)], path })));
        scrollTo({ top: 0, behavior: "smooth" });
      };
    }
    if (!graph) return;
    part("graph-place").append(graph);
    const layouts = data<Layouts>("layouts");
    const mark = startGraph(layouts, data<[number[]]>("play")[0], desk.work.metric);
    follow = () => {
      if (desk.view !== "explore" || !desk.position) return;
      const [vertex, isExact] = likeliest(layouts, desk.position.puzzle);
      mark(vertex);
      part("whereabouts").textContent = isExact ? "The ringed dot is the layout on your board." : "The sample lacks the layout on your board, so the ringed dot is one that is most like it.";
    };
    follow();
  }

  function begin(): void {
    const { puzzle, work, view } = desk;
    if (isBegun || view !== "explore" || !puzzle) return;
    isBegun = true;
    const stop = (): void => {
      helper.stop();
      isBegun = false;
      showProgress(line, "The search was stopped.", ["Start again", begin]);
    };
    showProgress(line, "Exploring.", ["Stop", stop]);
    helper.run("report", puzzle.text, { metric: work.metric, maxStates: MOST_LAYOUTS, memory: MEMORY }, {
      progress: ({ done }) => showProgress(line, `Exploring: ${counted(done, "layouts")}.`, ["Stop", stop]),
      done: (html) => show(html, puzzle),
      failed: ({ message, limit }) => {
        const size = limit === "states" ? `has more than ${grouped(MOST_LAYOUTS)} layouts` : "needs more memory than this page has";
        showProgress(line, limit ? `The graph ${size}. The command “klotski explore” can go much further.` : `The search failed: ${message}.`);
      },
    });
  }

  desk.on("puzzle", () => {
    helper.stop();
    [isBegun, follow] = [false, () => {}];
    for (const id of ["findings", "graph-place", "whereabouts"]) part(id).replaceChildren();
    begin();
  });
  desk.on("position", () => follow());
  desk.on("view", () => {
    begin();
    follow();
  });
}
