/** Real DSH releases, and the Node and pnpm that they need, fetched on first use. */
import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { delimiter, dirname, join } from 'node:path'
import { cached } from './cache.js'
import { mustRun, npm } from './process.js'
import { unpack } from './unpack.js'

export const OLDEST = '0.1.2rc1'
export const MIDDLE = '0.1.5rc1'
export const NEWEST = '0.2.1rc2'

const { platform, arch } = process
const WINDOWS = platform === 'win32'
const EXE = WINDOWS ? '.exe' : ''
const TARGET = `${WINDOWS ? 'win' : platform === 'darwin' ? 'macos' : platform}-${arch}`

/** Every release that has a wheel for this machine: the oldest has none for Intel Macs. */
export const HOSTS = TARGET === 'macos-x64' ? [MIDDLE, NEWEST] : [OLDEST, MIDDLE, NEWEST]

/** Set for a release of the plugin. It doubles the time that the suites take. */
export const IS_EXHAUSTIVE = Boolean(process.env.DSH_UNLOOP_TEST_ALL)
/** The releases for suites whose subject is the same on all of them. */
export const SAMPLE_HOSTS = IS_EXHAUSTIVE ? HOSTS : [NEWEST]

/**
 * The path of a release's `dsh`, which holds its own Node.
 * @param {string} host
 */
export async function executable(host) {
  const folder = await cached(`dsh-${host}`, (draft) => {
    const pip = [WINDOWS ? 'python' : 'python3', '-m', 'pip']
    return mustRun([
      ...pip,
      'install',
      '--no-deps',
      '--target',
      draft,
      `deepseek-harness-runtime-bin==${host}`,
    ])
  })
  return join(folder, 'deepseek_harness_runtime', 'runtime', `deepseek-harness-sdk-runtime-${TARGET}${EXE}`)
}

/** Node 24, and a PATH that leads with it and with pnpm 11, for `dsh plugin`. */
export async function tools() {
  // The package `node` would fetch this same one, but from an install script.
  const nodePackage = `node-${TARGET === 'macos-arm64' ? 'bin-' : ''}${WINDOWS ? 'win' : platform}-${arch}`
  const folder = await cached('tools', (draft) =>
    npm(['install', '--prefix', draft, '--ignore-scripts', '--no-audit', `${nodePackage}@24`, 'pnpm@11']),
  )
  const node = join(folder, 'node_modules', nodePackage, 'bin', `node${EXE}`)
  const path = [dirname(node), join(folder, 'node_modules', '.bin'), process.env.PATH].join(delimiter)
  return { node, path }
}

/**
 * The folder of a release's JavaScript.
 * @param {string} host
 */
export function unpackedTree(host) {
  return cached(`dsh-${host}-tree`, async (draft) => {
    unpack(await executable(host), draft)
    // The web profile imports this package from the top of the tree, where the newest release lacks it.
    const scope = join('node_modules', '@deepseek-ai')
    const picker = 'dsh-host-directory-picker'
    const nested = join(draft, scope, 'dsh', scope, `${picker}-browse`, scope, picker)
    if (existsSync(nested)) await cp(nested, join(draft, scope, picker), { recursive: true })
  })
}

/**
 * The command line that stands for `dsh`.
 * @param {string} host
 * @param {boolean} [unpacked] The newest executable can neither migrate a log nor serve the web profile; its tree can.
 */
export async function dshCommand(host, unpacked = false) {
  if (!unpacked) return [await executable(host)]
  const entry = host === OLDEST ? 'node_modules/@deepseek-ai/dsh/lib/bin.js' : 'runtime-bootstrap.mjs'
  return [(await tools()).node, join(await unpackedTree(host), entry)]
}
