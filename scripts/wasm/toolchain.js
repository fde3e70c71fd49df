/**
 * What compiles the crate to WebAssembly. Rust's own library for the target aborts on a panic, so it is
 * built again from source, with unwinding. Zig supplies a C compiler for zstd, and the C library.
 */
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, delimiter, join, relative } from 'node:path'
import { cached, CHECKOUT } from '../../tests/support/cache.js'
import { mustRun } from '../../tests/support/process.js'

export const TARGET = 'wasm32-wasip1'
const ZIG_VERSION = '0.17.1'
const RUST_SOURCE = join('lib', 'rustlib', 'src')

/** @param {string[]} args */
const askRustc = (...args) => execFileSync('rustc', args, { cwd: CHECKOUT, encoding: 'utf8' }).trim()

/** The folder of the `zig` program, and that of the C library which it has built. */
async function zig() {
  const folder = await cached(`wasm/zig-${ZIG_VERSION}`, async (draft) => {
    const pip = ['python3', '-m', 'pip', 'install', '--no-deps', '--no-compile']
    await mustRun([...pip, '--target', draft, `ziglang==${ZIG_VERSION}`])
    // Zig builds its C library on first use, and the link line of an empty program names the files.
    writeFileSync(join(draft, 'empty.c'), '')
    const { stderr } = await mustRun(
      ['ziglang/zig', 'cc', '-v', '-O2', '-s', '--target=wasm32-wasi', '-mexec-model=reactor', 'empty.c'],
      { cwd: draft, env: { ...process.env, ZIG_GLOBAL_CACHE_DIR: 'made', ZIG_LOCAL_CACHE_DIR: 'made' } },
    )
    for (const file of stderr.match(/made\/\S+\/(crt1-reactor\.o|lib\w+\.a)/g) ?? []) {
      cpSync(join(draft, file), join(draft, 'libc', basename(file)))
    }
    rmSync(join(draft, 'made'), { recursive: true })
  })
  return { programs: realpathSync(join(folder, 'ziglang')), libc: join(folder, 'libc') }
}

/**
 * Puts the source of Rust's library under `prefix`.
 * @param {string} prefix
 * @param {string} installed The sysroot of the installed compiler.
 * @param {string} version
 */
async function fetchRustSource(prefix, installed, version) {
  if (!existsSync(join(installed, RUST_SOURCE))) {
    // conda-forge serves a compiler that rustup did not install, or cannot add to.
    const create = ['create', '--yes', '--quiet', '--no-deps', '--channel', 'conda-forge', '--prefix']
    const { status } = spawnSync('micromamba', [...create, join(prefix, 'conda'), `rust-src=${version}`])
    if (status === 0) installed = join(prefix, 'conda')
    else await mustRun(['rustup', 'component', 'add', 'rust-src'], { cwd: CHECKOUT })
  }
  cpSync(join(installed, RUST_SOURCE), join(prefix, RUST_SOURCE), { recursive: true })
  rmSync(join(prefix, 'conda'), { recursive: true, force: true })
}

/**
 * A sysroot of our own, so that nothing is written into the installed one, with a `bin/rustc` that uses it.
 * @param {string} libc
 */
async function sysroot(libc) {
  const [installed, host] = ['sysroot', 'host-tuple'].map((fact) => askRustc('--print', fact))
  const [, version] = askRustc('--version').split(' ')
  const folder = await cached(`wasm/rust-${version}-zig-${ZIG_VERSION}`, async (draft) => {
    await fetchRustSource(draft, installed, version)
    cpSync(libc, join(draft, 'lib', 'rustlib', TARGET, 'lib', 'self-contained'), { recursive: true })
    mkdirSync(join(draft, 'bin'))
    const rustc = '#!/bin/sh\nexec rustc --sysroot "${0%/bin/rustc}" "$@"\n'
    writeFileSync(join(draft, 'bin', 'rustc'), rustc, { mode: 0o755 })
  })
  // Build scripts and macros run on this machine, and need its library.
  const link = join('lib', 'rustlib', host)
  rmSync(join(folder, link), { force: true })
  symlinkSync(join(installed, link), join(folder, link))
  return folder
}

/** Fetches what is missing, and returns the environment for cargo and the flags for rustc. */
export async function toolchain() {
  const { programs, libc } = await zig()
  const root = await sysroot(libc)
  const library = join(root, RUST_SOURCE, 'rust', 'library')
  return {
    env: {
      PATH: [programs, process.env.PATH].join(delimiter),
      RUSTC: join(root, 'bin', 'rustc'),
      RUSTC_BOOTSTRAP: '1',
      CC_wasm32_wasip1: 'zig clang',
      AR_wasm32_wasip1: 'zig ar',
      CC_SHELL_ESCAPED_FLAGS: '1',
      CFLAGS_wasm32_wasip1: `-nostdinc -isystem ${JSON.stringify(join(programs, 'lib', 'include'))}`,
    },
    flags: [
      '-Clink-arg=-lzigc',
      '-Clink-arg=-lcompiler_rt',
      // Cargo names the files inside the checkout by relative paths.
      `--remap-path-prefix=${relative(CHECKOUT, library)}=rust`,
    ],
  }
}
