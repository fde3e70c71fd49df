/** Keeps the guard on the settings that are saved, and connects the web UI. */
import { configJson, currentConfig } from './config.js'
import { serveWebUi } from './web-api.js'

/**
 * @typedef {import('./host-types.js').Context} Context
 * @typedef {import('./runtime.js').Runtime} Runtime
 */

/**
 * Every service here is optional, and no `inject` is awaited: without its service it would not settle.
 * @param {Context} ctx
 * @param {Runtime} runtime
 * @param {unknown} config
 * @param {import('./host-types.js').Schemastery | undefined} z
 */
export function connectSettings(ctx, runtime, config, z) {
  const { log } = runtime
  // DSH 0.2 saves into the row's own config.
  ctx.on('loader/volatile-update', () => {
    log.contain('applying settings', () => runtime.configure(currentConfig(config)))
  })
  ctx.inject(['settings'], (ctx) => {
    const base = currentConfig(config)
    log.contain('reading saved settings', () => z && followSection(ctx, runtime, base, z))
  })
  ctx.inject(['connection'], (ctx) => {
    log.contain('the web UI', () => serveWebUi(ctx, runtime))
  })
}

/**
 * Up to 0.1.5, DSH saves into a section of settings.yaml, which it lays over the row's config.
 * @param {Context} ctx
 * @param {Runtime} runtime
 * @param {unknown} base
 * @param {import('./host-types.js').Schemastery} z
 */
function followSection({ settings }, runtime, base, z) {
  const { addon, log } = runtime
  let inForce = addon.checkSettings(configJson(base)).json
  let isRegistered = false
  /** @param {unknown} value */
  const validate = (value) => {
    const warning = addon.settingsWarning(configJson(value))
    if (!warning) return
    log.warn(warning)
    // A section that was wrong from the start must still register, or the page could not fix it.
    if (isRegistered) throw new Error(warning)
  }
  const section = settings.register?.('unloop', z.any(), { base, validate })
  if (!section) return
  isRegistered = true
  const apply = () => {
    const { json } = addon.checkSettings(configJson(section.get()))
    if (!json || json === inForce) return
    runtime.configure(section.get())
    inForce = json
  }
  apply()
  section.watch(() => log.contain('applying settings', apply))
}
