/** The state of the settings page. It outlives the page, so that closing the dialog loses nothing that was typed. */
import { planEdits } from './edits.js'
import { keep, readSaved } from './saved.js'
import { flawIn, fromText, toText } from './typed.js'

/**
 * @typedef {import('./types.js').Values} Values
 * @typedef {import('./types.js').Phrase} Phrase
 * @typedef {import('./saved.js').Saved} Saved
 *
 * @typedef {object} Draft A change that is not saved.
 * @property {unknown} value Undefined resets the key, and null leaves it with no value.
 * @property {string} [text] As it was typed.
 * @property {'saving' | 'unreadable' | 'refused' | 'failed'} status A refused change is judged again
 *   with each later one. A failed one waits for `retry`.
 * @property {Phrase} [reason]
 *
 * @typedef {object} PageState
 * @property {'unreachable' | 'unsavable'} [trouble]
 * @property {Saved} [saved]
 * @property {Record<string, Draft>} drafts
 * @property {Record<string, string>} cleared What each emptied box held, so that it can be put back.
 */

/**
 * @param {string} reason
 * @returns {Phrase}
 */
const notSaved = (reason) => ['notSaved', { reason }]

export class SettingsStore {
  /** @type {PageState} */
  #state = { drafts: {}, cleared: {} }
  /** @type {Set<() => void>} */
  #listeners = new Set()
  /** Reads and writes take turns, so that each is checked against the one before. */
  #queue = Promise.resolve()
  #host

  /** @param {import('./types.js').SettingsHost} host */
  constructor(host) {
    this.#host = host
  }

  getState = () => this.#state

  /** @param {() => void} listener */
  subscribe = (listener) => {
    this.#listeners.add(listener)
    this.reload()
    const unwatch = this.#host.watch(this.reload)
    return () => {
      this.#listeners.delete(listener)
      unwatch()
    }
  }

  reload = () => this.#enqueue(() => this.#load())

  /**
   * @param {string} key
   * @param {unknown} value
   */
  choose(key, value) {
    return this.#change({ [key]: { value, status: 'saving' } })
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  type(key, text) {
    const property = this.#saved.schema.properties[key]
    const reason = flawIn(property, text)
    const value = fromText(property.type, text)
    return this.#change({ [key]: { value, text, status: reason ? 'unreadable' : 'saving', reason } })
  }

  /** @param {string[]} keys */
  reset(...keys) {
    return this.#change(Object.fromEntries(keys.map((key) => [key, { value: undefined, status: 'saving' }])))
  }

  /** @param {string} key */
  retry(key) {
    return this.#change({ [key]: { ...this.#state.drafts[key], status: 'saving', reason: undefined } })
  }

  /**
   * Goes back to the saved value.
   * @param {string} key
   */
  discard(key) {
    this.#set({ drafts: keep(this.#state.drafts, (other) => other !== key) })
    return this.#change({})
  }

  /** There are no controls before the first load. */
  get #saved() {
    return /** @type {Saved} */ (this.#state.saved)
  }

  /** @param {Partial<PageState>} part */
  #set(part) {
    this.#state = { ...this.#state, ...part }
    for (const listener of this.#listeners) listener()
  }

  /** @param {() => Promise<void>} work */
  #enqueue(work) {
    return (this.#queue = this.#queue.then(work))
  }

  /** @param {Record<string, Draft>} changes */
  #change(changes) {
    const { drafts, cleared } = this.#state
    this.#set({ drafts: { ...drafts, ...changes }, cleared: keep(cleared, (key) => !(key in changes)) })
    return this.#enqueue(() => this.#save())
  }

  async #load() {
    try {
      const saved = await readSaved(this.#host)
      if (!saved) return this.#set({ trouble: 'unsavable' })
      // A save that was not answered in time may have arrived after all.
      const drafts = keep(
        this.#state.drafts,
        (key, { status, value }) =>
          status !== 'failed' ||
          (value === undefined ? key in saved.own : toText(value) !== toText(saved.values[key])),
      )
      const cleared = keep(this.#state.cleared, (key) => toText(saved.values[key]) === '')
      this.#set({ trouble: undefined, saved, drafts, cleared })
    } catch {
      this.#set({ trouble: 'unreachable' })
    }
  }

  async #save() {
    const before = this.#saved
    const due = keep(this.#state.drafts, (_, { status }) => status === 'saving' || status === 'refused')
    const changes = Object.fromEntries(Object.entries(due).map(([key, { value }]) => [key, value]))
    const open = new Set(Object.keys(due))
    /**
     * @param {string} key
     * @param {Pick<Draft, 'status' | 'reason'>} [outcome] None if it was saved.
     */
    const settle = (key, outcome) => {
      open.delete(key)
      const { [key]: draft, ...others } = this.#state.drafts
      // The person may have changed the key again meanwhile.
      if (draft === due[key])
        this.#set({ drafts: outcome ? { ...others, [key]: { ...draft, ...outcome } } : others })
    }

    try {
      const { edits, refusals, obstacle } = await planEdits(before, changes, this.#host.check)
      for (const [key, reason] of Object.entries(refusals))
        settle(key, { status: 'refused', reason: notSaved(reason) })
      if (obstacle) {
        // Several wrong values are fixed one at a time, and saved with the last.
        const isFix = (/** @type {string} */ key) => before.problems.some((problem) => problem.key === key)
        for (const key of open)
          settle(key, { status: isFix(key) ? 'refused' : 'failed', reason: notSaved(obstacle) })
      }
      if (edits.length === 0) return
      await this.#host.save(edits)
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error)
      /** @type {Phrase} */
      const reason = name === 'TimeoutError' ? ['noAnswer'] : notSaved(message)
      for (const key of open) settle(key, { status: 'failed', reason })
      return
    }

    await this.#load()
    for (const key of open) {
      const held = toText(before.values[key])
      if (held && due[key].text?.trim() === '')
        this.#set({ cleared: { ...this.#state.cleared, [key]: held } })
      settle(key)
    }
  }
}
