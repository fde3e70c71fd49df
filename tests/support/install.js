/** Packs the built checkout and installs it as a user would, once for each build, release and profile. */
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { CACHE, cached, CHECKOUT } from './cache.js'
import { mustRun, npm } from './process.js'
import { executable, tools } from './releases.js'

const KEEP_BUILDS_MS = 24 * 60 * 60 * 1000

/**
 * The environment for a host in `dshHome`: no key, no telemetry, and none of the developer's own DSH
 * settings but the choice of build.
 * @param {string} dshHome
 * @returns {NodeJS.ProcessEnv}
 */
export function hostEnvironment(dshHome) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DSH_(?!UNLOOP_BUILD$)|DEEPSEEK_|NODE_TEST|PATH$)/i.test(name),
  )
  return {
    ...Object.fromEntries(inherited),
    PATH: process.env.PATH,
    DSH_HOME: dshHome,
    DSH_AGENTS_HOME: join(dshHome, 'agents'),
    DSH_TELEMETRY_MODE: 'DISABLED',
    DSH_TELEMETRY_DISABLED: '1',
    DSH_PERMISSION_MODE: 'danger-full-access',
    DEEPSEEK_API_KEY: 'unused',
  }
}

/**
 * The same, with pnpm at hand.
 * @param {string} dshHome
 * @returns {Promise<NodeJS.ProcessEnv>}
 */
export async function installEnvironment(dshHome) {
  return {
    ...hostEnvironment(dshHome),
    PATH: (await tools()).path,
    pnpm_config_store_dir: join(CACHE, 'pnpm-store'),
    pnpm_config_update_notifier: 'false',
  }
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!existsSync(path)) return []
  if (!statSync(path).isDirectory()) return [path]
  // A build that is under way keeps a folder in native/, which does not ship and may vanish.
  return readdirSync(path)
    .filter((name) => !name.startsWith('staging-'))
    .flatMap((name) => filesUnder(join(path, name)))
}

/** Names a build by what it ships, so that a changed checkout never meets a stale install. */
function fingerprint() {
  /** @type {{ files: string[] }} */
  const { files } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'))
  const hash = createHash('sha256')
  for (const entry of ['package.json', ...files]) {
    for (const file of filesUnder(join(CHECKOUT, entry.split('/')[0]))) {
      hash.update(file.slice(CHECKOUT.length)).update(readFileSync(file))
    }
  }
  return hash.digest('hex').slice(0, 16)
}

async function dropOldBuilds() {
  const builds = join(CACHE, 'builds')
  for (const name of readdirSync(builds)) {
    const madeAt = statSync(join(builds, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
    if (Date.now() - madeAt > KEEP_BUILDS_MS) await rm(join(builds, name), { recursive: true, force: true })
  }
}

/** @type {string | undefined} */
let build

/** The path of the package as `npm pack` makes it. The addon must have been built. */
export async function tarball() {
  build ??= fingerprint()
  const folder = await cached(`builds/${build}`, async (draft) => {
    await dropOldBuilds()
    await npm(['pack', '--ignore-scripts', '--pack-destination', draft], { cwd: CHECKOUT })
  })
  return join(folder, readdirSync(folder).filter((name) => name.endsWith('.tgz'))[0])
}

/** Where hosts keep the code that Node has compiled for them. It goes when the build does. */
export const compileCache = async () => join(await tarball(), '..', 'compiled')

/**
 * A DSH_HOME in which `dsh plugin add` has installed the tarball. Copy it; do not run in it.
 * @param {string} host
 * @param {string} profile
 */
export async function installedHome(host, profile) {
  const packed = await tarball()
  return cached(`builds/${basename(join(packed, '..'))}/${host}-${profile}`, async (draft) => {
    const add = [await executable(host), 'plugin', '--profile', profile, 'add', packed]
    await mustRun(add, { env: await installEnvironment(draft) })
  })
}
