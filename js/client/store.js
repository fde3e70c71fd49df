/** The state of the settings page. It outlives the page, so that closing the dialog loses nothing that was typed. */
import { planEdits } from './edits.js'
import { keep, readSaved } from './saved.js'
import { flawIn, fromText, toText } from './typed.js'

/**
 * @typedef {import('./saved.js').Saved} Saved
 *
 * @typedef {object} Draft A change that is not saved.
 * @property {unknown} [value] Undefined resets the key, and null leaves it with no value.
 * @property {string} [text] As it was typed.
 * @property {'typing' | 'saving' | 'unreadable' | 'refused' | 'failed' | 'asking'} status A refused change is
 *   judged again with each later one. One that has failed, or would delete a comment, waits for `insist`.
 * @property {import('./types.js').Phrase} [reason]
 * @property {boolean} [mayLoseComments]
 *
 * @typedef {object} PageState
 * @property {boolean} [isUnreachable]
 * @property {Saved} [saved]
 * @property {Record<string, Draft>} drafts
 * @property {import('./types.js').Values} removed What each key held that was reset or emptied, to be put back.
 */

export class SettingsStore {
  /** @type {PageState} */
  #state = { drafts: {}, removed: {} }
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
    const unwatch = this.#host.watch(() => this.reload())
    return () => {
      this.#listeners.delete(listener)
      unwatch()
    }
  }

  reload = () => (this.#queue = this.#queue.then(() => this.#load()))

  /**
   * @param {string} key
   * @param {unknown} value Undefined resets the key.
   */
  choose(key, value) {
    return this.#change(key, { value, status: 'saving' })
  }

  /**
   * Saves nothing before `commit`: `1` is on the way to `12`.
   * @param {string} key
   * @param {string} text
   */
  type(key, text) {
    this.#draft(key, { text, status: 'typing', reason: this.#state.drafts[key]?.reason })
  }

  /** @param {string} key */
  commit(key) {
    const { status, text = '' } = this.#state.drafts[key] ?? {}
    if (status !== 'typing') return undefined
    const property = this.#saved.schema.properties[key]
    const reason = flawIn(property, text)
    const value = fromText(property.type, text)
    return this.#change(key, { value, text, status: reason ? 'unreadable' : 'saving', reason })
  }

  /** @param {string} key */
  insist(key) {
    const { value, text, status } = this.#state.drafts[key]
    return this.#change(key, { value, text, status: 'saving', mayLoseComments: status === 'asking' })
  }

  /**
   * Goes back to the saved value.
   * @param {string} key
   */
  discard(key) {
    return this.#change(key, undefined)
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

  /**
   * @param {string} key
   * @param {Draft | undefined} draft
   */
  #draft(key, draft) {
    const others = keep(this.#state.drafts, (other) => other !== key)
    this.#set({ drafts: draft ? { ...others, [key]: draft } : others })
  }

  /**
   * @param {string} key
   * @param {Draft | undefined} draft
   */
  #change(key, draft) {
    this.#set({ removed: keep(this.#state.removed, (other) => other !== key) })
    this.#draft(key, draft)
    return (this.#queue = this.#queue.then(() => this.#save()))
  }

  async #load() {
    try {
      const saved = await readSaved(this.#host)
      // A save that was not answered in time may have arrived after all.
      const drafts = keep(
        this.#state.drafts,
        (key, { status, value }) =>
          status !== 'failed' ||
          (value === undefined ? key in saved.own : toText(value) !== toText(saved.values[key])),
      )
      this.#set({ isUnreachable: false, saved, drafts })
    } catch {
      this.#set({ isUnreachable: true })
    }
  }

  async #save() {
    const before = this.#saved
    let due = keep(this.#state.drafts, (_, { status }) => status === 'saving' || status === 'refused')
    if (Object.keys(due).length === 0) return
    /**
     * @param {string[]} keys
     * @param {Pick<Draft, 'status' | 'reason'>} [outcome] None if they were saved.
     */
    const settle = (keys, outcome) => {
      // The person may have changed a key again meanwhile.
      for (const key of keys.filter((key) => due[key] && this.#state.drafts[key] === due[key]))
        this.#draft(key, outcome && { ...due[key], ...outcome })
      due = keep(due, (key) => !keys.includes(key))
    }

    try {
      const changes = Object.fromEntries(Object.entries(due).map(([key, { value }]) => [key, value]))
      const { edits, refusals } = await planEdits(before, changes, this.#host.check)
      for (const [key, reason] of Object.entries(refusals))
        settle([key], { status: 'refused', reason: ['notSaved', { reason }] })
      if (edits.length === 0) return
      const isAgreed = Object.values(due).some((draft) => draft.mayLoseComments)
      const comments = isAgreed ? [] : await this.#host.commentsLostTo(edits)
      if (comments.length > 0)
        return settle(Object.keys(due), {
          status: 'asking',
          reason: ['losesComments', { comments: comments.join(' ') }],
        })
      await this.#host.save(edits)
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error)
      return settle(Object.keys(due), {
        status: 'failed',
        reason: name === 'TimeoutError' ? ['noAnswer'] : ['notSaved', { reason: message }],
      })
    }

    await this.#load()
    const isRemoved = (/** @type {string} */ key) => due[key] && toText(due[key].value) === ''
    const removed = keep(
      before.values,
      (key, held) => isRemoved(key) && toText(held) !== toText(this.#saved.values[key]),
    )
    this.#set({ removed: { ...this.#state.removed, ...removed } })
    settle(Object.keys(due))
  }
}
