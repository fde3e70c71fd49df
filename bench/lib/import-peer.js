/** Imports one file of an npm package. Installing the package with its dependencies would take minutes. */
import { build } from 'esbuild'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { cached } from '../../tests/support/cache.js'
import { mustRun, npm } from '../../tests/support/process.js'

/** A module that has every export. Only logging, telemetry and schemas get it. */
const STUB = `const stub = () => new Proxy(function () {}, {
  get: (own, key) => (key === Symbol.toPrimitive ? () => 'stub' : (own[key] ??= stub())),
  apply: stub,
  construct: stub,
})
module.exports = Object.create(stub())`

/** @type {import('esbuild').Plugin} */
const stubImports = {
  name: 'stub-imports',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === 'entry-point' || path.startsWith('node:') ? undefined : { path, namespace: 'stub' },
    )
    onLoad({ filter: /./, namespace: 'stub' }, () => ({ contents: STUB }))
  },
}

/**
 * @param {string} spec
 * @param {string} file
 */
export async function importPeer(spec, file) {
  const name = `${spec}-${file}`.replace(/[/@]/g, '_')
  // Beside its source, since a peer may read its own package.json by a relative path.
  const built = join('package', `${file}.mjs`)
  const folder = await cached(`peer-modules/${name}`, async (cwd) => {
    await npm(['pack', spec, '--pack-destination', cwd], { cwd })
    await mustRun(['tar', '-xzf', readdirSync(cwd)[0], `package/${file}`, 'package/package.json'], { cwd })
    await build({
      entryPoints: [join(cwd, 'package', file)],
      outfile: join(cwd, built),
      bundle: true,
      platform: 'node',
      format: 'esm',
      plugins: [stubImports],
    })
  })
  return import(pathToFileURL(join(folder, built)).href)
}
