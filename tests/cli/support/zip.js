/** Zip archives laid out as the web UI streams them: deflated, with each size after its data. */
import { crc32, deflateRawSync } from 'node:zlib'

const SIZES_FOLLOW = 8
const DEFLATE = 8

/** Little-endian numbers, each given as [bytes, value]. */
const numbers = (...fields) =>
  Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes)
      field.writeUIntLE(value, 0, bytes)
      return field
    }),
  )

/** `files` are contents by their paths. */
export function zip(files) {
  const [bodies, directory] = [[], []]
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(String(content))]
    const packed = deflateRawSync(plain)
    const method = numbers([2, 20], [2, SIZES_FOLLOW], [2, DEFLATE], [4, 0])
    const sizes = numbers([4, crc32(plain)], [4, packed.length], [4, plain.length])
    const lengths = numbers([2, name.length], [2, 0])
    const place = numbers([6, 0], [4, 0], [4, Buffer.concat(bodies).length])
    directory.push(Buffer.from('PK\x01\x02\x14\0'), method, sizes, lengths, place, name)
    bodies.push(Buffer.from('PK\x03\x04'), method, Buffer.alloc(12), lengths, name, packed)
    bodies.push(Buffer.from('PK\x07\x08'), sizes)
  }
  const [body, index, count] = [Buffer.concat(bodies), Buffer.concat(directory), Object.keys(files).length]
  const end = numbers([4, 0], [2, count], [2, count], [4, index.length], [4, body.length], [2, 0])
  return Buffer.concat([body, index, Buffer.from('PK\x05\x06'), end])
}
