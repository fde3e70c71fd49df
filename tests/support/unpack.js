/** Takes the JavaScript tree out of a DSH executable. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'

/**
 * Node stores each asset of a single executable as two fields, name and content, each behind its 64-bit length.
 * @param {Buffer} image
 * @param {string} name
 */
function asset(image, name) {
  const label = Buffer.concat([Buffer.alloc(8), Buffer.from(name)])
  label.writeBigUInt64LE(BigInt(name.length))
  const found = image.lastIndexOf(label)
  if (found < 0) throw new Error(`the DSH executable holds no asset ${name}`)
  const field = image.subarray(found + label.length)
  return field.subarray(8, 8 + Number(field.readBigUInt64LE()))
}

/** @param {string} path */
const withSlashes = (path) => path.replaceAll('\\', '/').replace(/^(\w:)?(\/snapshot)?/, '')

/**
 * @param {string} executable
 * @param {string} folder
 */
export function unpack(executable, folder) {
  const image = readFileSync(executable)
  /** @type {{ entrypoint: string, offsets: Record<string, [number, number]> }} */
  const { entrypoint, offsets } = JSON.parse(asset(image, '__pkg_manifest__').toString())
  const archive = asset(image, '__pkg_archive__')
  const [root] = posix.dirname(withSlashes(entrypoint)).split('/node_modules/')
  for (const [name, [offset, size]] of Object.entries(offsets)) {
    const inTree = posix.relative(root, withSlashes(name))
    if (inTree.startsWith('..')) continue
    const file = join(folder, inTree)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, archive.subarray(offset, offset + size))
  }
}
