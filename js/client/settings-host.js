/** All that the settings page asks of the host. Every request either answers or throws. */
import { ask } from './api.js'
import { NAMESPACE } from './saved.js'

const PATIENCE_MS = 20_000

/**
 * @template T
 * @param {import('./types.js').Answer<T>} answer
 */
function valueOf(answer) {
  if (!answer.ok) throw new Error(answer.error.message)
  return answer.value
}

/**
 * Requests take turns, so one that hangs would hold up every later one.
 * @template T
 * @param {Promise<T>} request
 * @returns {Promise<T>}
 */
function inTime(request) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DOMException('No answer', 'TimeoutError')), PATIENCE_MS)
    request.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

/**
 * @param {import('./types.js').Remote} remote
 * @param {() => string} language Of the reasons why a value is wrong.
 * @returns {import('./types.js').SettingsHost}
 */
export function settingsHost(remote, language) {
  /** @type {(route: 'config' | 'comments', body: unknown) => Promise<any>} */
  const post = (route, body) =>
    inTime(ask(route, { language: language() }, { method: 'POST', body: JSON.stringify(body) }))
  return {
    schema: () => inTime(ask('config')),
    state: () => inTime(ask('state', { language: language() })),
    check: (values) => post('config', values),
    commentsLostTo: (edits) => post('comments', edits),
    describe: () => inTime(remote.settings.describe()).then(valueOf),
    save: (edits) => inTime(remote.settings.mutate(NAMESPACE, edits, undefined)).then(valueOf),
    watch: (listener) =>
      remote.$on('settings/document-updated', (namespace) => namespace === NAMESPACE && listener()),
  }
}
