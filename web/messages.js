// The types of what the page and its session say to each other. src/study/board has their source.

/** @typedef {string} Point Such as `h8`. */
/** @typedef {"black" | "white" | "red"} Side */
/** @typedef {{ point: Point, side: Side, number?: number | null }} Stone */
/** @typedef {{ code: string, japanese: string, chinese: string }} Opening */
/** @typedef {{ winRate: number, plies: number | null }} Score For the side to move. */
/** @typedef {{ kind: string, winner: Side | null, loser: Side | null }} Ending */

/**
 * @typedef {object} Position
 * @property {string} size Such as `15x15`.
 * @property {Stone[]} stones
 * @property {Point | null} last
 * @property {Opening | null} opening
 * @property {{ point: Point, kind: string }[]} fouls
 * @property {{ point: Point, side: Side, kind: string }[]} threats
 */

/** @typedef {{ rank: number, move: Point | null, label: string | null, marked: boolean, commented: boolean }} Child */

/**
 * @typedef {object} Listed
 * @property {number} number
 * @property {string | null} black_player
 * @property {string | null} white_player
 * @property {string | null} event
 * @property {string | null} date
 * @property {Opening | null} opening
 * @property {string | null} result
 * @property {Side | null} winner
 * @property {number} length
 */

/**
 * @typedef {object} Study
 * @property {string} name
 * @property {number} ply
 * @property {{ taken: Child, others: Child[], more: number, side: Side }[]} line
 * @property {Child[]} children
 * @property {{ point: Point, text: string }[]} labels
 * @property {string} comment
 * @property {boolean} isMain
 * @property {boolean} hasSetUp
 * @property {boolean} canUndo
 * @property {Listed} game
 * @property {number} games
 * @property {Review | null} review
 */

/**
 * @typedef {object} Play
 * @property {string | null} procedure
 * @property {string} level
 * @property {number} actor
 * @property {number} number That of the next move.
 * @property {{ side: Side, person: boolean, ms: number | null }[]} seats
 * @property {{ seat: number, side: Side, actions: string[] }[]} turns
 * @property {Task} task
 * @property {string[]} hint
 * @property {boolean} canUndo
 * @property {boolean} canStudy
 */

/**
 * @typedef {object} Task
 * @property {{ step: string, count?: number }[]} ways
 * @property {Point[] | null} allowed
 * @property {Point[]} offers
 * @property {Side} stone The colour of the next stone.
 * @property {{ owner: Side, earliest: number, latest: number } | null} [red]
 * @property {boolean} [mayPlaceRed]
 */

/** @typedef {{ point: Point, mark: string | null, label: string | null, score: Score | null }} BookMove */

/**
 * @typedef {object} View
 * @property {number} order Progress of any other order is out of date.
 * @property {"solve" | "review" | "rate" | "hint" | null} task
 * @property {string} rule
 * @property {Side} side
 * @property {Ending | null} ending
 * @property {Position} position
 * @property {Study} [study]
 * @property {Play} [play]
 * @property {Point[]} [excluded]
 * @property {{ moves: BookMove[], comment: string, readOnly: boolean } | null} [book]
 * @property {{ ply: number, win: [Side, number] | null, answer: [Point, number] | null } | null} [proof]
 * @property {{ number: number, winRate: number | null, isGood: boolean } | null} [retry]
 */

/** @typedef {{ mode: string, line: Point[], fouls: Point[] }} ForcedWin */
/** @typedef {{ number: number, mark: string | null, win_rate: number, best_win_rate: number, better: string[] }} Judged */
/** @typedef {Judged & { player: string | null, actions: string[] }} ReviewedStep */
/**
 * @typedef {Judged & { side: Side, move: Point | null, judged: boolean, threat: string | null,
 *   foul: string | null, win: ForcedWin | null, fouls: Point[], comment: string }} ReviewedMove
 */
/**
 * @typedef {{ name: string, games: number, choices: number, mean_loss: number, mistakes: number,
 *   blunders: number, missed_wins: number, losing_moves: number }} Player
 */

/**
 * What `kagetsu review --json` prints.
 * @typedef {object} Review
 * @property {number} game
 * @property {string} rule
 * @property {string} size
 * @property {string | null} procedure
 * @property {Opening | null} opening
 * @property {number} opening_moves
 * @property {Side | null} winner
 * @property {Side | null} lost_in_opening
 * @property {number | null} losing_move
 * @property {string} comment
 * @property {{ black: Point[], white: Point[], side: Side, fouls: Point[] }} set_up
 * @property {number[]} black_win_rates
 * @property {ForcedWin | null} last_win
 * @property {ReviewedMove[]} moves
 * @property {ReviewedStep[]} steps
 * @property {Player[]} players
 */

/** @typedef {{ order: number, lines: { moves: Point[], score: Score }[], depth: number, nodes: number, done: boolean }} Analysis */

/**
 * Each message from the session, by its `type`.
 * @typedef {object} Messages
 * @property {View} view
 * @property {Analysis} analysis
 * @property {{ order: number, proven: number, left: number, line: (Point | null)[] }} solving
 * @property {{ order: number, done: number, total: number }} reviewing
 * @property {{ found: number, first: number, perPage: number, games: Listed[], openings: Opening[] }} games
 * @property {{ works: { id: string, time: number, name: string, moves: string, isGame: boolean, isOpen: boolean }[] }} recent
 * @property {{ ending: string, base64: string, warnings: string[] }} file
 * @property {{ isRead: boolean }} opened
 * @property {{ code: string, details: string[] }} notice
 * @property {{ code: string, points: Point[], detail: string }} error
 * @property {{ cause: "replaced" | "lost" | "failed", detail?: string }} closed
 */

/**
 * @typedef {{ rule: string, size: string, procedure: string | null, people: boolean[], level: string,
 *   clock: [number, number] | null }} Terms
 */

/**
 * @typedef {{ type: "undo" | "cancel" | "accept" | "discard" | "recent" | "promote" | "delete" | "deeper" |
 *     "solve" | "review" | "hint" | "resign" | "flag" | "study" }
 *   | { type: "attend", analyses: boolean }
 *   | { type: "point" | "exclude", point: string }
 *   | { type: "export", format: string }
 *   | { type: "new", rule: string, size: string }
 *   | { type: "open", name: string }
 *   | { type: "start", terms: Terms, here: boolean }
 *   | { type: "resume" | "forget", id: string }
 *   | { type: "step" | "sibling", by: number }
 *   | { type: "go" | "reviewed", ply: number }
 *   | { type: "branch", ply: number, rank: number }
 *   | { type: "line", ply: number, moves: Point[] }
 *   | { type: "comment" | "book-comment", text: string }
 *   | { type: "label", point: Point, text: string }
 *   | { type: "set-up", point: Point, colour: string | null }
 *   | { type: "side", colour: Side }
 *   | { type: "rule", rule: string }
 *   | { type: "turn", turning: "rotate" | "mirror" }
 *   | { type: "book-move", point: Point, label: string, mark: string | null }
 *   | { type: "retry" | "choose", number: number }
 *   | { type: "games", player: string, opening: string, byPosition: boolean, first: number }
 *   | { type: "act", action: string }} Request
 */

export {};
