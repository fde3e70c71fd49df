/** Compiles the crate to a WebAssembly module whose bytes depend on no folder of the builder's. */
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { CACHE, CHECKOUT } from '../../tests/support/cache.js'
import { TARGET, toolchain } from './toolchain.js'

const FLAGS = [
  '-Cpanic=unwind',
  '-Ctarget-feature=+simd128',
  // js/wasm/system.js sets the working directory, which WASI has no call for.
  '-Clink-arg=--export=chdir',
]
const LINK = ['--strip-all', '--compress-relocations']
/** Variables through which a builder's own settings would reach the bytes. */
const SETTINGS = /^(CARGO_(PROFILE_|BUILD_(?!JOBS)|INCREMENTAL)|RUSTFLAGS$|(TARGET_)?CFLAGS$|WASI_)/

/** The folders of the downloaded crates, whose names tell which registry or mirror was used. */
function crateFolders() {
  const registries = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry', 'src')
  return readdirSync(registries).map((name) => join(registries, name))
}

export async function compile() {
  const { env: tools, flags } = await toolchain()
  const inherited = Object.entries(process.env).filter(([name]) => !SETTINGS.test(name))
  const output = join(CACHE, 'wasm', 'target')
  /** @param {string[]} args @param {NodeJS.ProcessEnv} [env] */
  const cargo = ([verb, ...args], env) =>
    execFileSync('cargo', [verb, '--locked', '--target', TARGET, '-Zbuild-std=std,panic_unwind', ...args], {
      cwd: CHECKOUT,
      env: { ...Object.fromEntries(inherited), ...tools, ...env },
      stdio: 'inherit',
    })

  cargo(['fetch'])
  const remaps = crateFolders().map((folder) => `--remap-path-prefix=${folder}=crates`)
  const build = ['rustc', '--package', 'dsh-unloop-binding', '--profile', 'wasm', '--target-dir', output]
  cargo([...build, '--', ...LINK.map((arg) => `-Clink-arg=${arg}`)], {
    CARGO_ENCODED_RUSTFLAGS: [...FLAGS, ...flags, ...remaps].join('\x1f'),
    EMNAPI_LINK_DIR: join(CHECKOUT, 'node_modules', 'emnapi', 'lib', TARGET),
    // That of a native main thread.
    NAPI_WASI_STACK_SIZE: String(8 << 20),
  })
  return readFileSync(join(output, TARGET, 'wasm', 'dsh_unloop_binding.wasm'))
}
