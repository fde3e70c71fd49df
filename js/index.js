/** The Cordis plugin. It only translates between the host and the addon, which makes every decision. */
import { loadAddon } from './addon-loader.js'
import { registerCommand } from './command.js'
import { currentConfig, loadSchemastery, pluginSchema } from './config.js'
import { watchConfig } from './config-watch.js'
import { watchSession } from './hooks/session.js'
import { watchStreams } from './hooks/stream.js'
import { watchTools } from './hooks/tools.js'
import { Log } from './log.js'
import { Runtime } from './runtime.js'
import { followSettings } from './settings.js'
import { serveWebUi } from './web-api.js'

const { addon, fallback, problem } = loadAddon()
/** Said once, however often a change of config starts the plugin anew. */
let unsaid = fallback
const schemastery = await loadSchemastery()

export const name = 'dsh-unloop'
export const inject = ['tools', 'agents']
export const Config = pluginSchema(schemastery)

/**
 * @param {import('./host-types.js').Context} ctx
 * @param {unknown} config
 */
export function apply(ctx, config) {
  const log = new Log(ctx)
  if (!addon) return log.warn(problem)
  if (unsaid) log[unsaid.isFault ? 'warn' : 'info'](unsaid.line)
  unsaid = undefined
  log.contain('starting, so dsh-unloop is not guarding', () => {
    const runtime = new Runtime(ctx, addon, log, currentConfig(config))
    const mistakes = watchConfig(ctx, runtime)
    watchSession(ctx, runtime)
    watchStreams(ctx, runtime)
    watchTools(ctx, runtime)
    registerCommand(ctx, runtime)
    log.contain('settings', () => followSettings(ctx, runtime, config, schemastery))
    ctx.inject(['connection'], (ctx) => log.contain('the web UI', () => serveWebUi(ctx, runtime, mistakes)))
  })
}
