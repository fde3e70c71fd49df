/** The JavaScript that runs the module, as one file with its libraries and their licences. */
import { buildSync } from 'esbuild'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGE } from '../../js/addon-file.js'
import { LIBRARIES } from './sources.js'

function licences() {
  const texts = LIBRARIES.flatMap((name) => {
    const folder = join(PACKAGE, 'node_modules', name)
    const file = readdirSync(folder).find((file) => /^LICENSE(-MIT)?$/.test(file))
    return file ? `${name}\n\n${readFileSync(join(folder, file), 'utf8').trim()}` : []
  })
  return `/*\n${texts.join('\n\n\n')}\n*/`
}

/** It is CommonJS, which the loader can require without waiting, and only if it needs to. */
export function bundle() {
  const { outputFiles } = buildSync({
    absWorkingDir: PACKAGE,
    entryPoints: ['js/wasm/index.js'],
    bundle: true,
    platform: 'node',
    target: 'node20',
    minify: true,
    lineLimit: 500,
    write: false,
    banner: { js: '// Generated from js/wasm by `npm run build:wasm`.' },
    footer: { js: licences() },
  })
  return outputFiles[0].contents
}
