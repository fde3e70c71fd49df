/** Tells from its bytes what a shared library was built for. */

const ELF = { magic: 0x464c457f, machineAt: 18, machines: { 0x3e: 'x64', 0xb7: 'arm64' } }
const MACH_O = { magic: 0xfeedfacf, machineAt: 4, machines: { 0x07: 'x64', 0x0c: 'arm64' } }
const PE = { magic: 0x00004550, machineAt: 4, machines: { 0x8664: 'x64', 0xaa64: 'arm64' } }
/** Where the DOS stub of a Windows library keeps the offset of the real header. */
const PE_POINTER_AT = 0x3c
const SHORTEST_HEADER = 64

/**
 * @param {Buffer} header
 * @param {{ magic: number, machineAt: number, machines: Record<number, string> }} format
 */
function architecture(header, { magic, machineAt, machines }) {
  if (header.length < SHORTEST_HEADER || header.readUInt32LE() !== magic) return undefined
  return machines[header.readUInt16LE(machineAt)]
}

/**
 * @param {Buffer} bytes
 * @returns {string | undefined} A platform name such as `linux-x64-gnu`.
 */
export function platformOf(bytes) {
  const linux = architecture(bytes, ELF)
  if (linux) return `linux-${linux}-${bytes.includes('libc.so.6\0') ? 'gnu' : 'musl'}`
  const macos = architecture(bytes, MACH_O)
  if (macos) return `darwin-${macos}`
  if (bytes.length < SHORTEST_HEADER) return undefined
  const windows = architecture(bytes.subarray(bytes.readUInt32LE(PE_POINTER_AT)), PE)
  return windows && `win32-${windows}-msvc`
}

/**
 * The oldest glibc 2.x that the library loads on, as x; 0 if it needs none.
 * @param {Buffer} bytes
 */
export function glibcNeeded(bytes) {
  const versions = bytes.toString('latin1').matchAll(/\bGLIBC_2\.(\d+)/g)
  return Math.max(0, ...Array.from(versions, ([, minor]) => Number(minor)))
}

/** @param {Buffer} bytes */
export const needsVisualCRuntime = (bytes) => /vcruntime\d+\.dll/i.test(bytes.toString('latin1'))
