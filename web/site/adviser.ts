// Keeps finding out how far the goal is, from the present layout and from the start.

import type { Move, Puzzle, Solution } from "klotski-solver";
import type { Desk } from "./desk.js";
import { type Helper, MEMORY, showProgress } from "./helper.js";
import { counted, part } from "./reports.js";

/** What is known of one layout. */
export interface Outlook {
  /** The shortest solution known. */
  route?: Move[];
  /** No solution is shorter. It is infinite if there is none. */
  least: number;
  /** The time that the next search gets, or 0 if more time would not help. */
  seconds: number;
}

/** A worker that is stopped loses all it has, so a search ends often, and starts again with this multiple of the time. */
const GROWTH = 4;
/** A longer search than this waits to be asked for. */
const MOST_SECONDS = 16;

const keyOf = (puzzle: Puzzle): string => puzzle.board.join("/");
export const isProved = ({ least, route }: Outlook): boolean => least === (route?.length ?? Infinity);

function improved(known: Outlook, answer: Solution): Outlook {
  if (answer.solution) return { route: answer.solution, least: answer.solution.length, seconds: 0 };
  if (answer.status === "unsolvable") return { least: Infinity, seconds: 0 };
  const found = answer.best?.solution;
  const route = found && found.length < (known.route?.length ?? Infinity) ? found : known.route;
  const least = Math.max(known.least, (answer.no_solution_within ?? 0) + 1);
  return { route, least, seconds: answer.limit === "time" && least !== route?.length ? known.seconds * GROWTH : 0 };
}

export class Adviser {
  /** Called when more is known. */
  onlearn = (): void => {};
  #desk: Desk;
  #helper: Helper;
  #known = new Map<string, Outlook>();
  #previous?: Puzzle;

  constructor(desk: Desk, helper: Helper) {
    [this.#desk, this.#helper] = [desk, helper];
    desk.on("puzzle", () => {
      this.#known.clear();
      this.#previous = undefined;
    });
    // The editor asks only about the start.
    desk.on("view", () => !this.here && !this.isBusy && this.#seek(MOST_SECONDS));
    desk.on("position", () => this.#seek(this.#follow() ? 0 : MOST_SECONDS));
  }

  get here(): Outlook | undefined {
    return this.#desk.position && this.#known.get(keyOf(this.#desk.position.puzzle));
  }

  get start(): Outlook | undefined {
    return this.#desk.puzzle && this.#known.get(keyOf(this.#desk.puzzle));
  }

  get isBusy(): boolean {
    return this.#helper.isBusy;
  }

  /** Carries what was known across a move, if it needs no search. */
  #follow(): boolean {
    const [before, now] = [this.#previous, this.#desk.position?.puzzle];
    this.#previous = now;
    const known = before && this.#known.get(keyOf(before));
    if (!before || !now || !known || this.here) return false;
    // Every move can be undone, so none makes a puzzle solvable.
    if (known.least === Infinity) this.#known.set(keyOf(now), known);
    if (known.route?.length) {
      const planned = this.#desk.ks.position(before);
      planned.play(known.route[0]);
      const route = known.route.slice(1);
      const least = Math.max(known.least - 1, Math.min(route.length, 1));
      if (keyOf(planned.puzzle) === keyOf(now)) this.#known.set(keyOf(now), { route, least, seconds: least === route.length ? 0 : known.seconds });
    }
    return this.here !== undefined;
  }

  /** Searches from here, and then from the start. A layout that has been searched gets no more than `most` seconds. */
  #seek(most: number): void {
    const { puzzle: start, position, work, view } = this.#desk;
    const [here, line] = [this.here, part("solving")];
    this.#helper.stop();
    showProgress(line, "");
    if (!start?.goal || !position) return this.onlearn();
    const puzzle = view === "edit" || (here && (isProved(here) || !this.start)) ? start : position.puzzle;
    const known = this.#known.get(keyOf(puzzle)) ?? { least: 0, seconds: 1 };
    const rest = (text: string): void => {
      this.#helper.stop();
      showProgress(line, text, known.seconds ? ["Search longer", () => this.#seek(Math.max(known.seconds, MOST_SECONDS))] : undefined);
      this.onlearn();
    };
    if (isProved(known)) return this.onlearn();
    if (!known.seconds) return rest("A proof needs more memory than this page has.");
    if (known.least && known.seconds > most) return rest("The optimum is not proved.");

    const tell = (text: string): void => showProgress(line, text, ["Stop", () => rest("The search was stopped.")]);
    if (known.least) tell("Searching.");
    this.#helper.run("solve", puzzle.text, { metric: work.metric, timeout: known.seconds, memory: MEMORY }, {
      progress: ({ done }) => tell(`Searching: ${counted(done, "layouts")}.`),
      done: (answer) => {
        this.#known.set(keyOf(puzzle), improved(known, answer));
        this.#seek(most);
      },
      failed: ({ message }) => rest(`The search failed: ${message}.`),
    });
    this.onlearn();
  }
}
