// What the browser keeps, and the link that holds a puzzle.

import type { Metric, Move } from "klotski-solver";
import type { Draft } from "./draft.js";

export interface Work {
  version: 1;
  id: string;
  /** The puzzle as it was opened, unless it has been edited into a `draft`. */
  text: string;
  draft?: Draft;
  /** What was assumed in reading the file that it came from. */
  notes?: string[];
  metric: Metric;
  moves: readonly Move[];
  /** The moves that the last restart took back. */
  abandoned: readonly Move[];
  /** What the editor's Undo goes back through, oldest first. */
  earlier: Pick<Work, "draft" | "notes" | "moves">[];
  changed: number;
}

const PREFIX = "klotski:";
const METRICS: Metric[] = ["moves", "slides", "steps"];
/** For each id, the time of the change that this tab kept last. */
const lastKept = new Map<string, number>();

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

export function newWork(text: string, metric: Metric = "moves"): Work {
  return { version: 1, id: newId(), text, metric, moves: [], abandoned: [], earlier: [], changed: Date.now() };
}

/** Newest first. What cannot be read is left where it is. */
export function keptWorks(): Work[] {
  const attempt = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  const keys = attempt(() => Object.keys(localStorage)).filter((key) => key.startsWith(PREFIX));
  const works = keys.flatMap((key) => attempt<Work>(() => [JSON.parse(localStorage[key])]));
  return works.filter((work) => work?.version === 1).sort((a, b) => b.changed - a.changed);
}

export const forget = (work: Work): void => localStorage.removeItem(PREFIX + work.id);

/** If another tab has changed the work meanwhile, this one gets a new id, so that both are kept. */
export function keep(work: Work): void {
  const stored: Work | null = JSON.parse(localStorage.getItem(PREFIX + work.id) ?? "null");
  if (stored && ![work.changed, lastKept.get(work.id)].includes(stored.changed)) work.id = newId();
  lastKept.set(work.id, work.changed);
  // A puzzle that has been neither edited nor played is kept only in the address.
  if (work.draft || work.moves.length || work.abandoned.length) localStorage.setItem(PREFIX + work.id, JSON.stringify(work));
  else forget(work);
}

export function linkTo(text: string, metric: Metric): string {
  const fields = new URLSearchParams(metric === "moves" ? { puzzle: text } : { puzzle: text, metric });
  return `${location.href.split("#")[0]}#${fields}`;
}

export function linkedWork(): Work | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [text, metric] = [fields.get("puzzle"), METRICS.find((metric) => metric === (fields.get("metric") ?? "moves"))];
  if (!metric) throw new Error("its metric is not moves, slides or steps");
  return text === null ? undefined : newWork(text, metric);
}
