/**
 * Runs real DSH releases against a scripted model.
 *
 *     const home = await Home.create({ host: NEWEST, config: { mode: 'deny' } })
 *     const { status, requests } = await home.run('Fix it', [{ reasoning: endless('Wait. ') }, 'Fixed.'])
 *     await home.remove()
 */
export { CHECKOUT } from './cache.js'
export { Home, testPlugin } from './home.js'
export { installEnvironment, tarball } from './install.js'
export { startModel } from './model.js'
export { mustRun, npm, start } from './process.js'
export { HOSTS, IS_EXHAUSTIVE, MIDDLE, NEWEST, OLDEST, SAMPLE_HOSTS } from './releases.js'
export { byPrompt, calling, endless, read, shell, SHELL_TOOL, times, write } from './replies.js'
