// What the package takes and gives. Results have the fields of the command's JSON.

/** A move is one piece along any path, a slide is straight, and a step is one cell. */
export type Metric = "moves" | "slides" | "steps";
export type Limit = "memory" | "states" | "time" | "disk" | "interrupted";
/** A row and a column, from 0 at the top left. */
export type Cell = [number, number];

/** The `path` has U, D, L or R for each cell that the piece travels. */
export interface Move {
  piece: string;
  path: string;
}

/** Something that had to be assumed in reading a puzzle. */
export interface Note {
  kind: string;
  text: string;
}

export interface Piece {
  mark: string;
  /** What the author called it, if that is not its mark. */
  label?: string;
  cells: Cell[];
  goal: Cell[] | null;
}

/** A puzzle as a game engine holds it. */
export interface PieceList {
  name: string | null;
  width: number;
  height: number;
  rules: ("axis" | "split")[];
  walls: Cell[];
  gates: Cell[];
  pieces: Piece[];
  /** Whether any piece of the same shape may fill a goal. */
  goal_by_shape: boolean;
}

/** A puzzle that has been read and checked. */
export interface Puzzle extends Readonly<PieceList> {
  readonly par: number | null;
  readonly par_metric: Metric | null;
  readonly board: string[];
  readonly goal: string[] | null;
  readonly notes: Note[];
  /** It reads back as this puzzle. Functions that are given the puzzle look only at this. */
  readonly text: string;
}

/** A bundled name, a layout code, text in any format, a puzzle, or an object in one of the JSON formats. */
export type PuzzleSource = string | Puzzle | object;

export interface ReadOptions {
  /** The name of a format, where the text alone does not settle it. */
  format?: string;
  /** The goal of numbered tiles that give none. */
  tileGoal?: "last" | "first" | "spiral" | "second";
}

export interface FileOptions extends ReadOptions {
  /** What messages call the file. */
  name?: string;
  /** Such as "gbk", for bytes that are not UTF-8. A byte-order mark overrules it. */
  encoding?: string;
}

export interface Progress {
  /** The layouts that have been searched. */
  done: number;
  depth: number | null;
  no_solution_within: number | null;
  /** The length of the shortest solution so far. */
  best: number | null;
}

export interface SearchOptions extends ReadOptions {
  metric?: Metric;
  /** In seconds. */
  timeout?: number;
  /** In bytes. The default is 1 GiB, and more than 1.3 GiB counts as that much. */
  memory?: number;
  maxStates?: number;
  /** Stop at the first solution, whether or not it is proved optimal. */
  any?: boolean;
  /** Called after each level. If it throws, the search stops and the error is thrown on. */
  progress?: (progress: Progress) => void;
}

export interface ExploreOptions extends SearchOptions {
  stats?: boolean;
  /** Give each exit a shortest solution. */
  solutions?: boolean;
}

export interface VerifyOptions extends SearchOptions {
  /** With false, only play the moves, and do not look for the optimum. */
  search?: boolean;
}

export interface PictureOptions extends ReadOptions {
  /** Draw one board, with no title or goal beside it. The other two options imply this. */
  bare?: boolean;
  blackAndWhite?: boolean;
  noLetters?: boolean;
}

/** What every result has. */
export interface Answer {
  name: string | null;
  board: string[];
  goal?: string[];
  target?: string[];
  rules?: string[];
  legend?: Record<string, string>;
  notes?: Note[];
  metric: Metric;
  status: "solved" | "unsolvable" | "found" | "limit" | "no_goal";
  optimal: number | null;
  limit?: Limit;
  /** A number of moves that is proved too few. */
  no_solution_within?: number | null;
  /** The shortest solution known, where none is proved optimal. */
  best?: { length: number; solution: Move[] } | null;
  proof?: "exhaustion" | "parity" | "relaxation";
  run: { seconds: number; threads: number; memory: number; disk: number; expanded: number };
}

export interface Solution extends Answer {
  solution: Move[] | null;
  layers?: number[];
}

export interface Hint extends Answer {
  /** Every optimal next move. */
  next: Move[];
}

export interface Verdict extends Omit<Answer, "status"> {
  status: Answer["status"] | null;
  legal: boolean;
  illegal_move: (Move & { number: number; cause: string }) | null;
  reaches_goal: boolean;
  length: Record<Metric, number>;
  end: string[];
  excess: number | null;
}

export interface Exit {
  distance: number;
  board: string[];
  mirror: number | null;
  code?: string;
  solution?: Move[];
  first_arrival?: boolean;
}

export interface Statistics {
  hardest_start: { distance: number; board: string[] } | null;
  goal_distances: number[] | null;
  states_on_optimal_paths: number | null;
  optimal_layers: number[] | null;
  bottlenecks: { width: number; distances: number[] } | null;
  choices: { legal: number; closer: number }[] | null;
  branching: number[];
  dead_ends: number;
  bridges: number;
  cut_states: number;
  fixed_pieces: string[];
}

export interface Exploration extends Solution, Partial<Statistics> {
  states: number;
  edges: number | null;
  depth: number;
  layers: number[];
  goal_states: number;
  goal_reached_at?: number | null;
  exits: Exit[];
  exit_classes: number;
  /** In decimal, so that it is exact at any size. */
  optimal_solutions: string;
}
