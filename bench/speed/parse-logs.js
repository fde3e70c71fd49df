/** The baseline for `scanVsNode`: decompresses and parses every log in a folder, and nothing else. Needs Node 24. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import zlib from 'node:zlib'

const root = process.argv[2]
const counts = { logs: 0, events: 0 }
for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.zstd')) continue
  counts.logs++
  // Node stops at the end of a frame, and a log has many.
  for (let rest = readFileSync(join(root, name)); rest.length > 0;) {
    const { buffer, engine } = /** @type {any} */ (zlib).zstdDecompressSync(rest, { info: true })
    rest = rest.subarray(engine.bytesWritten)
    for (const line of buffer.toString().split('\n')) if (line && JSON.parse(line)) counts.events++
  }
}
console.log(JSON.stringify(counts))
