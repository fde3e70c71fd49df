/** The host's half of the settings page: it follows what is saved, and checks what is about to be. */
import { configJson, currentConfig } from './config.js'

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
    log.contain('reading saved settings', () => z && followSection(ctx, runtime, currentConfig(config), z))
  })
  ctx.inject(['connection'], (ctx) => {
    log.contain('the settings page', () => answerPage(ctx, runtime))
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
    // A section that was wrong from the start must still register, or the page could not mend it.
    if (isRegistered) throw new Error(warning)
  }
  const section = settings.register?.('unloop', z.any(), { base, validate })
  if (!section) return
  isRegistered = true
  const apply = () => {
    const { json } = addon.checkSettings(configJson(section.get()))
    if (!json || json === inForce) return
    runtime.configure(JSON.parse(json))
    inForce = json
  }
  apply()
  section.watch(() => log.contain('applying settings', apply))
}

/**
 * GET gives the schema, and POST the verdict on a config in the page's language. Neither changes
 * anything, and the host admits only a browser that is signed in.
 * @param {Context} ctx
 * @param {Runtime} runtime
 */
function answerPage({ connection }, { addon, log }) {
  /** @param {Request} request */
  const answer = async (request) => {
    if (request.method === 'GET') return JSON.parse(addon.configSchema())
    const language = new URL(request.url).searchParams.get('language')
    const { json, problems } = addon.checkSettings(await request.text(), language)
    return { config: json && JSON.parse(json), problems }
  }
  connection.fetch.register({
    path: '/api/unloop/config',
    methods: ['GET', 'POST'],
    requestBody: 'buffered',
    fetch: (request) =>
      answer(request).then(Response.json, (error) => {
        log.fault('the settings page', error)
        return new Response(null, { status: 500 })
      }),
  })
}
