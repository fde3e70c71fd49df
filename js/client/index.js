/**
 * The browser half: a settings page, a row in Chat for each loop, and the answer of /unloop.
 * The host takes it as one script, so `npm run generate` joins this folder into ../client.bundle.js.
 */
import english from '../../locale/en.json' with { type: 'json' }
import chinese from '../../locale/zh.json' with { type: 'json' }
import chatStyles from './chat.css'
import { loopNodes } from './chat.js'
import { CommandAnswer } from './command-answer.js'
import { hideHostNodes } from './host-nodes.js'
import { LoopRow } from './loop-row.js'
import { LoopWait } from './loop-wait.js'
import { ChatWarning } from './notes.js'
import { SettingsPage } from './page.js'
import { settingsHost } from './settings-host.js'
import { SettingsStore } from './store.js'
import pageStyles from './page.css'

const LOCALE = 'unloop'

export const inject = ['slots', 'locale']

/** @param {import('./types.js').ClientContext} ctx */
export function apply(ctx) {
  ctx.effect(() => ctx.locale.register(LOCALE, { en: english.page, zh: chinese.page }))
  ctx.effect(() => {
    const { document } = globalThis
    const sheet = Object.assign(document.createElement('style'), { textContent: pageStyles + chatStyles })
    document.head.append(sheet)
    return () => sheet.remove()
  })
  ctx.inject(['remote', 'remote.settings'], ({ slots, remote, locale }) => {
    const store = new SettingsStore(settingsHost(remote, () => locale.bind(LOCALE)('language')))
    const page = { inject: () => ({ store }) }
    const label = () => locale.bind(LOCALE)('title')
    fill(slots, 'settings.section', { ...page, id: 'unloop', order: 90, label }, SettingsPage)
    fill(slots, 'plugins.bundle.config', { ...page, key: 'dsh-unloop' }, SettingsPage)
    fill(slots, 'conversation.input.dock', { ...page, id: 'unloop-settings', order: 0 }, ChatWarning)
  })
  ctx.inject(['uiConversation'], (ctx) => {
    const { events } = ctx.uiConversation
    fill(ctx.slots, 'conversation.chat.node', { key: loopNodes.kind }, LoopRow)
    fill(ctx.slots, 'conversation.chat.commandview', { key: 'unloop' }, CommandAnswer)
    fill(ctx.slots, 'conversation.input.dock', { id: 'unloop-wait', order: 10 }, LoopWait)
    events.register(loopNodes)
    ctx.effect(() => hideHostNodes(events))
  })
}

/**
 * A slot that this host lacks is never filled.
 * @param {import('./types.js').ClientContext['slots']} slots
 * @param {string} name
 * @param {object} entry
 * @param {import('react').ComponentType<any>} component
 */
function fill(slots, name, entry, component) {
  slots.inject(name, () => slots.register({ name, locale: LOCALE, ...entry }, component))
}
