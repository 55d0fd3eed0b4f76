/** Such as `h8`. */
export type Point = string;
export type Colour = "black" | "white";
export type Rule = "freestyle" | "standard" | "renju" | "caro" | "caro8";
/** A side, or a width and a height, each from 5 to 26. */
export type Size = number | [number, number];

export interface GameOptions {
  /** By default the procedure's usual one, or else freestyle. */
  rule?: Rule;
  size?: Size;
  /** An opening rule, such as `swap2` or `soosorv-8`. */
  procedure?: string;
  /** Stones that stand before the first move, whose counts need not balance. */
  black?: Point[];
  white?: Point[];
  /** Who makes the first move. */
  side?: Colour;
}

/** A game in progress or finished, which may begin with an opening procedure. */
export class Game {
  constructor(moves?: string | string[], options?: GameOptions);
  /** Plays a point, `pass`, a step such as `swap`, or several. A foul is accepted, and loses the game. */
  play(action: string): void;
  /** Takes back the last move or step, and tells whether there was one. */
  undo(): boolean;
  copy(): Game;
  /** The empty points that are not forbidden to the side to move. There are none once it is over. */
  legalMoves(): Point[];
  /** Why a point is forbidden to the side to move, if it is. */
  foul(point: Point): string | null;
  stone(point: Point): Colour | null;
  /** The seat, 0 or 1, that has a colour now. */
  seatOf(colour: Colour): number;
  toString(): string;
  toSvg(): string;
  readonly rule: Rule;
  readonly size: [number, number];
  readonly procedure: string | null;
  /** The points that were played, and `pass` for each pass. */
  readonly moves: string[];
  /** The steps of the procedure so far. */
  readonly steps: string[];
  /** The colour of the next stone. */
  readonly side: Colour;
  /** The seat, 0 or 1, that is to act. Seat 0 starts with Black. */
  readonly actor: number;
  /** What is to be done now, or how the game ended. */
  readonly task: string;
  readonly isOpening: boolean;
  readonly isOver: boolean;
  /** Null while the game goes on, and after a draw. */
  readonly winner: Colour | null;
}

/** A game or a library, with its players, comments and variations. */
export class GameRecord {
  constructor(game: Game);
  /** The game at the end of the main line. */
  game(): Game;
  /** The one that the file states, or else the one that such files usually hold. */
  rule: Rule;
  black: string | null;
  white: string | null;
  readonly event: string | null;
  readonly date: string | null;
  readonly result: "Black wins" | "White wins" | "draw" | null;
  /** The comment on the start, and that on each move of the main line. */
  readonly comments: string[];
}

/** Reads a file's content, a list of moves or a link. The options are for a file that does not state them. */
export function readRecords(
  file: Uint8Array | string,
  options?: { size?: Size; encoding?: string },
): { records: GameRecord[]; warnings: string[] };

/** The warnings say what the format could not hold. */
export function writeRecords(
  records: Game | GameRecord | (Game | GameRecord)[],
  format?: "sgf" | "lib" | "psq" | "moves",
): { bytes: Uint8Array; warnings: string[] };

export interface EngineOptions {
  /** From 1 to 10, which is full strength and the default. */
  level?: number;
  /** 32 by default, and at most 512. */
  hashMib?: number;
  /** The content of a file that `kagetsu train` wrote. */
  network?: Uint8Array;
  /** Decides what a weak level overlooks. */
  seed?: number;
}

export interface Limits {
  /** `Infinity` goes on until it is stopped. */
  timeMs?: number;
  /** This gives the same result in every run. */
  nodes?: number;
  /** Stops the work at once. A search, a move or a solution still gives what it has found. */
  signal?: AbortSignal;
}

/** Its numbers are for the side to move. */
export interface Line {
  moves: Point[];
  winRate: number;
  /** Such as `+120`, or `+M7` for a proven five in at most 7 plies. */
  score: string;
  pliesToFive: number | null;
}

export interface Analysis {
  bestMove: Point;
  winRate: number;
  /** The best first. */
  lines: Line[];
  depth: number;
  nodes: number;
  timeMs: number;
}

export interface Solution {
  /** It is `unknown` if a limit was reached. */
  verdict: "win" | "no-win" | "unknown";
  /** For a win: both sides' moves, up to the five or the four that cannot be answered. */
  line: Point[];
  /** For a win, if it was asked for: a file for `verify`. */
  proof: string | null;
  nodes: number;
  timeMs: number;
}

/** What `kagetsu review --json` prints. */
export interface Review {
  conclusion: string;
  black_win_rates: number[];
  losing_move: number | null;
  moves: { number: number; move: Point | null; win_rate: number; mark: string | null; better: Point[]; remark: string | null }[];
  [other: string]: unknown;
}

/** Thinks in a worker of its own, on one request after another. Bad options fail its first request. */
export class Engine {
  constructor(options?: EngineOptions);
  /** Finds the best moves, in one second unless a limit is given. */
  search(game: Game, options?: Limits & { depth?: number; lines?: number; onProgress?(soFar: Analysis): void }): Promise<Analysis>;
  /** Makes the next move or the next steps of the procedure in the game, and returns them. */
  play(game: Game, options?: Limits): Promise<string[]>;
  /** Looks for a forced win of the side to move, for ten seconds unless a limit is given. */
  solve(game: Game, options?: Limits & { mode?: "vcf" | "vct"; proof?: boolean }): Promise<Solution>;
  /** Checks the file of a proof against every legal defence. If it fails, the error names the line. */
  verify(proof: Uint8Array | string, options?: { signal?: AbortSignal }): Promise<{ game: Game; winner: Colour }>;
  /** Finds the mistakes of a game. A limit holds for each position, and is 400 ms by default. */
  review(game: Game | GameRecord, options?: Limits): Promise<Review>;
  /** The chance that each legal move is the best, by the network alone. */
  policy(game: Game): Promise<Record<Point, number>>;
  /** Forgets earlier searches. */
  clear(): Promise<void>;
  /** Ends the worker. An idle engine does not keep Node from exiting. */
  close(): void;
}
