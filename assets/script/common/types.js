// What Python and the page say to each other. Every setting's value is text, as it stands in a URL.

/** @typedef {Record<string, string>} Values */
/** @typedef {string[][]} Options Each is a value, its label, and its English label if that differs. */
/** @typedef {Record<string, any[]>} Columns */
/** @typedef {Record<string, string | null>} Undo Earlier choices, by key. null where there was none. */

/**
 * @typedef {object} Spec How one setting behaves.
 * @property {string} label
 * @property {string} kind
 * @property {boolean} typed
 * @property {boolean} shared
 * @property {boolean} outlivesLinks
 * @property {string[]} clears
 * @property {string} replacedBy
 */

/**
 * @typedef {object} Shell What the page needs once, before a view's first frame.
 * @property {string} html
 * @property {{document: object, models: Record<string, string[]>}} plots
 * @property {Record<string, Spec>} settings
 */

/**
 * @typedef {object} Refusal
 * @property {string} message
 * @property {{button: string, changes: Values} | null} [offer]
 * @property {string | null} [earlier] The text at fault, if it was not just changed.
 */

/**
 * @typedef {object} Request
 * @property {string} [view]
 * @property {Values} [changes]
 * @property {Values} [values] Earlier choices, by the keys that ui/settings.py looks for.
 * @property {Values | null} [shown]
 * @property {boolean} [afresh] The changes are those of a link that names the view.
 * @property {number} [revision] Of the widget's parameters, when the page last heard of them.
 * @property {string} [language]
 * @property {string} [download]
 * @property {boolean} [finish]
 * @property {string} [frames] Asks for a view's stored frames.
 * @property {boolean | string} [cancel]
 */

/**
 * @typedef {object} Answer A state, and whatever of its frame the page does not show yet.
 * @property {string} view
 * @property {Values} values
 * @property {string[]} changed The settings that are not at their default.
 * @property {Record<string, Refusal>} errors
 * @property {Record<string, Options>} options
 * @property {Record<string, any>[]} parts
 * @property {Shell} [shell]
 * @property {string[]} [implied] Settings that a link to this state leaves out.
 * @property {string[]} [postponed] Changes that will be answered later. Their fields stay as typed.
 * @property {boolean} [unfinished] A part holds a placeholder.
 * @property {number} [revision]
 * @property {boolean} [adopt] Python chose these values.
 */

/**
 * @typedef {object} Status
 * @property {string} [waiting]
 * @property {number | null} [share]
 * @property {number | null} [place]
 * @property {number} [retry]
 * @property {string} [problem]
 * @property {string} [file]
 * @property {string} [index] The name of the first of a view's stored blocks.
 * @property {Values} [blocks]
 */

/** @typedef {Status & Partial<Answer>} Reply */
/** @typedef {(request: Request) => Promise<Reply>} Ask */

/**
 * @typedef {object} Boot
 * @property {string} html
 * @property {boolean} wholePage
 * @property {string} first
 * @property {Values} start The teacher's settings.
 * @property {Values} query
 * @property {Reply} [reply] For the query, so that the first frame needs no round trip.
 */

/**
 * Why a turn was taken. A "step" is one of the tour's links. "back" is also Forward and "Back to …".
 * "restore" brings back what was replaced. A "program" is Python, or an element's attributes.
 * @typedef {"opening" | "control" | "button" | "link" | "step" | "menu" | "back" | "reset" | "restore" | "program" | "cancel" | "action"} Cause
 */

/**
 * @typedef {object} Turn One thing that the page is to do, once those before it are done.
 * @property {Cause} cause
 * @property {string} view If empty, the one that is open by then.
 * @property {Values} changes
 * @property {number} place The entry of the history in which it was taken.
 * @property {string} tour The step at that time.
 * @property {boolean} [afresh] The changes are those of a link that names the view.
 * @property {string} [reveal] A selector for what must be in sight afterwards.
 * @property {number} [edit] Names one typed value. Only the keystrokes of one value take each other's place.
 * @property {number} [to] The entry that Back leads to.
 * @property {{place: number, page: Values}} [from] Where a link was followed.
 * @property {() => unknown} [action]
 */

/**
 * @typedef {object} Control
 * @property {(value: string | null, how: {asked: boolean, linked: boolean, restored: boolean}) => void} show
 * @property {(options: Options) => void} [setOptions]
 * @property {(error: Refusal, text: string | undefined, accept: (changes: Values) => void) => void} [showError]
 */

/** @typedef {(value: string, details?: Partial<Turn>) => void} OnChange */
/** @typedef {(box: HTMLElement, onChange: OnChange, group: string) => Control} MakeControl */

export {};
