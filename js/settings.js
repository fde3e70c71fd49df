/** Keeps the guard on the settings that are saved. */
import { configJson, currentConfig } from './config.js'

/**
 * Every service here is optional, and no `inject` is awaited: without its service it would not settle.
 * @param {import('./host-types.js').Context} ctx
 * @param {import('./runtime.js').Runtime} runtime
 * @param {unknown} config
 * @param {import('./host-types.js').Schemastery | undefined} z
 */
export function followSettings(ctx, runtime, config, z) {
  const { log } = runtime
  /** @param {unknown} saved */
  const apply = (saved) => log.contain('applying settings', () => runtime.configure(saved))
  // DSH 0.2 saves into the row's own config.
  ctx.on('loader/volatile-update', () => apply(currentConfig(config)))
  // Up to 0.1.5 it saves into a section of settings.yaml, which it lays over the row's config.
  ctx.inject(['settings'], ({ settings }) => {
    log.contain('reading saved settings', () => {
      const base = currentConfig(config)
      const section = z && settings.register?.('unloop', z.any(), { base })
      if (!section) return
      if (configJson(section.get()) !== configJson(base)) apply(section.get())
      section.watch(() => apply(section.get()))
    })
  })
}
