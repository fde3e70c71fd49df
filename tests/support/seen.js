/** What the model, the person and the journal saw of a run. */

/** @typedef {import('./model.js').Request} Request */

export const PREFIX = '[dsh-unloop]'

/**
 * @param {Request} request
 * @param {import('./protocols.js').Message['role']} role
 */
export const textsOf = ({ messages }, role) => messages.filter((m) => m.role === role).map(({ text }) => text)

/** @param {Request} request */
export const notices = (request) => textsOf(request, 'user').filter((text) => text.startsWith(PREFIX))

/** @param {Request} request */
export const refusals = (request) => textsOf(request, 'tool').filter((text) => text.includes(PREFIX))

/**
 * The text and reasoning of every earlier reply that a request carries.
 * @param {Request} request
 */
export const ownWords = ({ messages }) =>
  messages.flatMap(({ role, text, reasoning }) => (role === 'assistant' ? [reasoning, text] : [])).join('\n')

/**
 * How many replies the model had given when it first saw a notice, or -1.
 * @param {Request[]} requests
 */
export const repliesBeforeNotice = (requests) => requests.findIndex((request) => notices(request).length > 0)

/**
 * The journal as lines of `kind action`.
 * @param {import('./home.js').Home} home
 */
export const incidents = (home) => home.journal().map(({ kind, action }) => `${kind} ${action}`)

/**
 * How each turn ended: `completed`, `aborted`, or an error's code.
 * @param {{ outcomes: import('./plugins/driver.js').Outcome[] }} run
 */
export const endings = ({ outcomes }) =>
  outcomes.flatMap(({ turns }) => turns.map((end) => end.error?.code ?? end.kind))

/**
 * The faults that the plugin contained and reported.
 * @param {{ stderr: string }} exit
 */
export const faults = ({ stderr }) => stderr.match(/\[dsh-unloop\] fault.*/g) ?? []

/**
 * The lines that tell a script what the plugin did, as `kind action`.
 * @param {{ stderr: string }} exit
 */
export const toldToScript = ({ stderr }) =>
  [...stderr.matchAll(/^\[dsh-unloop\] acted in \S+ (.*)/gm)].map(([, line]) => line)
