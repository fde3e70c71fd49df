/** The state of the settings page. The addon judges every change before the host is asked to save it. */

/**
 * @typedef {import('./types.js').Values} Values
 * @typedef {import('../addon.js').ConfigProblem} Problem
 *
 * @typedef {object} Saved
 * @property {import('../schema-types.js').ConfigSchema} schema
 * @property {boolean} writable
 * @property {Values} values
 * @property {Values} fallbacks What each key is without a saved value.
 * @property {Values} own The keys that have a saved value.
 * @property {Problem[]} problems What is wrong with the saved values.
 *
 * @typedef {object} PageState
 * @property {'unreachable' | 'unsavable'} [trouble]
 * @property {Saved} [saved]
 * @property {Values} drafts Changes that are not saved yet, or were refused. Null resets a key.
 * @property {Record<string, string>} refusals
 */

const NAMESPACE = 'unloop'

/**
 * @param {string} query
 * @param {RequestInit} [init]
 */
async function askAddon(query, init) {
  const response = await fetch(`api/unloop/config${query}`, init)
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  return response.json()
}

/**
 * @template T
 * @param {Record<string, T>} values
 * @param {string[]} keys
 */
const without = (values, keys) =>
  Object.fromEntries(Object.entries(values).filter(([key]) => !keys.includes(key)))

export class SettingsStore {
  /** @type {PageState} */
  #state = { drafts: {}, refusals: {} }
  /** @type {(() => void) | undefined} */
  #listener
  /** Reads and writes take turns, so that each is checked against the one before. */
  #queue = Promise.resolve()
  #remote
  #language

  /**
   * @param {import('./types.js').Remote} remote
   * @param {string} language
   */
  constructor(remote, language) {
    this.#remote = remote
    this.#language = language
  }

  getState = () => this.#state

  /** @param {() => void} listener */
  subscribe = (listener) => {
    this.#listener = listener
    const reload = () => (this.#queue = this.#queue.then(() => this.#load()))
    reload()
    return this.#remote.$on('settings/document-updated', (namespace) => namespace === NAMESPACE && reload())
  }

  /** @param {Values} changes Null resets a key. */
  change(changes) {
    const keys = Object.keys(changes)
    this.#set({
      drafts: { ...this.#state.drafts, ...changes },
      refusals: without(this.#state.refusals, keys),
    })
    this.#queue = this.#queue.then(async () => {
      // Together first: a value refused a moment ago may be right beside this one.
      if (!(await this.#save(this.#state.drafts))) return
      const problems = await this.#save(changes)
      if (!problems) return
      const reason = (/** @type {string} */ key) =>
        problems.find((problem) => problem.key === key) ?? problems[0]
      const refusals = Object.fromEntries(keys.map((key) => [key, reason(key).message]))
      this.#set({ refusals: { ...this.#state.refusals, ...refusals } })
    })
  }

  /** @param {Partial<PageState>} part */
  #set(part) {
    this.#state = { ...this.#state, ...part }
    this.#listener?.()
  }

  /**
   * @param {Values} values
   * @returns {Promise<{config?: Values, problems: Problem[]}>}
   */
  #check(values) {
    return askAddon(`?language=${this.#language}`, { method: 'POST', body: JSON.stringify(values) })
  }

  async #load() {
    try {
      const schema = this.#state.saved?.schema ?? (await askAddon(''))
      const answer = await this.#remote.settings.describe()
      const section = answer.ok && answer.value.namespaces.find(({ ns }) => ns === NAMESPACE)
      if (!section) return this.#set({ trouble: 'unsavable' })
      const { value, base: fallbacks = {}, user: own = {} } = section
      // The host reports the last good values, so wrong ones show only in what was saved. An expression is its to evaluate.
      const expressions = Object.keys(own).filter((key) => JSON.stringify(own[key]).includes('"__jsExpr"'))
      const given = { ...value, ...without(own, expressions) }
      const { config: values = given, problems } = await this.#check(given)
      const saved = { schema, writable: answer.value.writable, values, fallbacks, own, problems }
      this.#set({ trouble: undefined, saved })
    } catch {
      this.#set({ trouble: 'unreachable' })
    }
  }

  /**
   * @param {Values} changes
   * @returns {Promise<Problem[] | undefined>} why they were not saved
   */
  async #save(changes) {
    const keys = Object.keys(changes)
    if (keys.length === 0) return undefined
    const { values, fallbacks } = /** @type {Saved} */ (this.#state.saved)
    const wanted = Object.fromEntries(keys.map((key) => [key, changes[key] ?? fallbacks[key]]))
    try {
      const { config, problems } = await this.#check({ ...values, ...wanted })
      if (!config) return problems
      // A value that the key would have anyway is not stored, so that it can follow a new default.
      const edits = keys.map((key) =>
        JSON.stringify(config[key]) === JSON.stringify(fallbacks[key])
          ? { op: /** @type {const} */ ('unset'), path: [key] }
          : { op: /** @type {const} */ ('set'), path: [key], value: config[key] },
      )
      const answer = await this.#remote.settings.mutate(NAMESPACE, edits, undefined)
      if (!answer.ok) return [{ message: answer.error.message }]
    } catch (error) {
      return [{ message: String(error) }]
    }
    await this.#load()
    const { drafts, refusals } = this.#state
    const settled = keys.filter((key) => drafts[key] === changes[key])
    this.#set({ drafts: without(drafts, settled), refusals: without(refusals, settled) })
    return undefined
  }
}
