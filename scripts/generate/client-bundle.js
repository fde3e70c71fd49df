/** The browser half as the one script that the host loads: a CommonJS module inside the host's factory. */
import { buildSync } from 'esbuild'
import { PACKAGE } from '../../js/addon-file.js'

/**
 * @param {string} id The package's name.
 * @param {string} heading
 */
export function clientBundle(id, heading) {
  const opening = `window.__ModuleLoader__.load({ id: '${id}', factory(require) {`
  const { outputFiles } = buildSync({
    absWorkingDir: PACKAGE,
    entryPoints: ['js/client/index.js'],
    bundle: true,
    format: 'cjs',
    external: ['react'],
    loader: { '.css': 'text' },
    charset: 'utf8',
    write: false,
    banner: { js: [heading, opening, "'use strict'", 'const module = {};'].join('\n') },
    footer: { js: 'return module.exports } })' },
  })
  return outputFiles[0].text
}
