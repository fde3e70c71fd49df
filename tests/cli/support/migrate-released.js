/**
 * Writes `tests/cli/released/COMMIT/migrated`. No release of DSH writes formats v1 and v2, so these samples are the
 * one in v0, taken there by the host's own migrations.
 */
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { readJsonLines } from '../../support/records.js'
import { MIDDLE, unpackedTree } from '../../support/releases.js'

const RELEASED = fileURLToPath(new URL(`../released/${process.argv[2]}`, import.meta.url))

const scope = join(await unpackedTree(MIDDLE), 'node_modules/@deepseek-ai')
const load = (name) => import(pathToFileURL(join(scope, `dsh-session-format${name}/lib/index.js`)).href)
const [format, v1, v2] = await Promise.all(['', '-v0-to-v1', '-v1-to-v2'].map(load))

function migrated([header, ...rows], version) {
  const migrations = [v1.sessionFormatV0ToV1, v2.sessionFormatV1ToV2].slice(0, version)
  const decoder = v1.releasedV0SessionFormatCodec.createDecoder(header, 'strict')
  const events = new format.SessionFormatEventCollector()
  const chain = format.createSessionFormatChain({ currentVersion: version, migrations })
  const stream = chain.createStream(decoder.header, 0, events)
  for (const row of rows) decoder.decodeRow(row, stream)
  stream.finish()
  const { encodeHeader, encodeEvent } = v2.releasedV2SessionFormatCodec
  return version === 1
    ? [{ ...header, version }, ...events.values]
    : [encodeHeader(stream.header, 0), ...events.values.map(encodeEvent)]
}

const oldest = readdirSync(RELEASED, { recursive: true }).find((path) => path.endsWith('session.jsonl'))
mkdirSync(join(RELEASED, 'migrated'), { recursive: true })
for (const version of [1, 2]) {
  const lines = migrated(readJsonLines(join(RELEASED, oldest)), version).map(
    (row) => `${JSON.stringify(row)}\n`,
  )
  writeFileSync(join(RELEASED, 'migrated', `v${version}.jsonl`), lines.join(''))
}
