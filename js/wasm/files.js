/** The WASI library's files and folders, backed by node:fs. What it throws, system.js turns into a status. */
import { Fd, wasi } from '@bjorn3/browser_wasi_shim'
import fs from 'node:fs'
import { dirname, resolve } from 'node:path'
import { modulePath, restart, systemPath } from './paths.js'

const ret = wasi.ERRNO_SUCCESS
const EVERY_RIGHT = (1n << 30n) - 1n
/** WASI has no permissions, and all that the module writes quotes a session. */
const PRIVATE = { file: 0o600, folder: 0o700 }
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = fs.constants

/** @param {fs.BigIntStats | fs.Dirent} entry */
function typeOf(entry) {
  if (entry.isFile()) return wasi.FILETYPE_REGULAR_FILE
  if (entry.isDirectory()) return wasi.FILETYPE_DIRECTORY
  return entry.isSymbolicLink() ? wasi.FILETYPE_SYMBOLIC_LINK : wasi.FILETYPE_UNKNOWN
}

/** @param {fs.BigIntStats} stats */
function describe(stats) {
  const { dev, ino, nlink, size, atimeNs, mtimeNs, ctimeNs } = stats
  const fields = [dev, ino, BigInt(typeOf(stats)), nlink, size, atimeNs, mtimeNs, ctimeNs]
  const filestat = new wasi.Filestat(ino, typeOf(stats), size)
  // The library's own writer misplaces the three times.
  filestat.write_bytes = (view, at) =>
    fields.forEach((field, n) => view.setBigUint64(at + 8 * n, field, true))
  return { ret, filestat }
}

/**
 * Node makes its pipes and terminals non-blocking, and the module expects to wait.
 * @param {() => number} transfer
 */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer()
    } catch (error) {
      const { code } = /** @type {NodeJS.ErrnoException} */ (error)
      // How Windows ends a pipe.
      if (code === 'EOF') return 0
      if (code !== 'EAGAIN') throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
    }
  }
}

export class OpenFile extends Fd {
  #number
  /** @type {bigint | null} Null for a pipe or a standard stream, which has none that we could keep. */
  #position

  /** @param {number} number */
  constructor(number, isSeekable = false) {
    super()
    this.#number = number
    this.#position = isSeekable ? 0n : null
  }

  /** @type {Fd['fd_fdstat_get']} A character device that cannot seek is what the module takes for a terminal. */
  fd_fdstat_get() {
    const stream = [process.stdin, process.stdout, process.stderr][this.#number]
    return { ret, fdstat: new wasi.Fdstat(stream?.isTTY ? wasi.FILETYPE_CHARACTER_DEVICE : 0, 0) }
  }

  fd_filestat_get() {
    return describe(fs.fstatSync(this.#number, { bigint: true }))
  }

  /** @type {Fd['fd_read']} */
  fd_read(size) {
    const { data } = this.#read(size, this.#position)
    this.#advance(data.length)
    return { ret, data }
  }

  /** @type {Fd['fd_pread']} */
  fd_pread(size, position) {
    return this.#read(size, position)
  }

  /** @type {Fd['fd_write']} Writes go in order: to a new file, or to the end of one that was opened to append. */
  fd_write(data) {
    return { ret, nwritten: whenReady(() => fs.writeSync(this.#number, data)) }
  }

  /** @type {Fd['fd_seek']} */
  fd_seek(offset, whence) {
    if (this.#position === null) return { ret: wasi.ERRNO_SPIPE, offset: 0n }
    if (whence === wasi.WHENCE_CUR) offset += this.#position
    if (whence === wasi.WHENCE_END) offset += this.fd_filestat_get().filestat.size
    if (offset < 0n) return { ret: wasi.ERRNO_INVAL, offset: 0n }
    return { ret, offset: (this.#position = offset) }
  }

  fd_tell() {
    return this.fd_seek(0n, wasi.WHENCE_CUR)
  }

  fd_close() {
    fs.closeSync(this.#number)
    return ret
  }

  /** @param {number} size @param {bigint | null} position */
  #read(size, position) {
    const buffer = Buffer.allocUnsafe(size)
    const count = whenReady(() => fs.readSync(this.#number, buffer, 0, size, position))
    return { ret, data: buffer.subarray(0, count) }
  }

  /** @param {number} count */
  #advance(count) {
    if (this.#position !== null) this.#position += BigInt(count)
  }
}

/** An open folder, and what can be done to the paths under it. */
class Folder extends Fd {
  #prefix
  #entries

  /**
   * @param {string} prefix What makes a path under it one that starts at `/`.
   * @param {fs.Dirent[]} entries
   */
  constructor(prefix, entries) {
    super()
    this.#prefix = prefix
    this.#entries = entries
  }

  /** @param {string} path */
  #find(path) {
    return systemPath(this.#prefix + path)
  }

  /** @type {Fd['fd_readdir_single']} */
  fd_readdir_single(index) {
    const entry = this.#entries[Number(index)]
    // With an inode of 0, the C library would look up every entry again.
    return { ret, dirent: entry ? new wasi.Dirent(index + 1n, 1n, entry.name, typeOf(entry)) : null }
  }

  fd_filestat_get() {
    return this.path_filestat_get(1, '')
  }

  fd_fdstat_get() {
    const fdstat = new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0)
    fdstat.fs_rights_base = fdstat.fs_rights_inherited = EVERY_RIGHT
    return { ret, fdstat }
  }

  /** @type {Fd['path_open']} */
  path_open(_follow, path, how, rights, _inherited, manner) {
    if (how & wasi.OFLAGS_DIRECTORY) {
      const entries = fs.readdirSync(this.#find(path), { withFileTypes: true })
      return { ret, fd_obj: new Folder(`${this.#prefix}${path}/`, entries) }
    }
    const [reads, writes] = [wasi.RIGHTS_FD_READ, wasi.RIGHTS_FD_WRITE].map((right) => Number(rights) & right)
    const flags =
      (writes ? (reads ? O_RDWR : O_WRONLY) : O_RDONLY) |
      (how & wasi.OFLAGS_CREAT && O_CREAT) |
      (how & wasi.OFLAGS_EXCL && O_EXCL) |
      (how & wasi.OFLAGS_TRUNC && O_TRUNC) |
      (manner & wasi.FDFLAGS_APPEND && O_APPEND)
    const number = fs.openSync(this.#find(path), flags, PRIVATE.file)
    return { ret, fd_obj: new OpenFile(number, fs.fstatSync(number).isFile()) }
  }

  /** @type {Fd['path_filestat_get']} */
  path_filestat_get(follow, path) {
    return describe((follow ? fs.statSync : fs.lstatSync)(this.#find(path), { bigint: true }))
  }

  /** @type {Fd['path_readlink']} */
  path_readlink(path) {
    const link = this.#find(path)
    return {
      ret,
      data: restart(this.#prefix + path) ?? modulePath(resolve(dirname(link), fs.readlinkSync(link))),
    }
  }

  /** @type {Fd['path_create_directory']} */
  path_create_directory(path) {
    fs.mkdirSync(this.#find(path), PRIVATE.folder)
    return ret
  }

  /** @type {Fd['path_unlink_file']} */
  path_unlink_file(path) {
    fs.unlinkSync(this.#find(path))
    return ret
  }

  /** @type {Fd['path_unlink']} The library renames in two calls. This one only names the file for the next. */
  path_unlink(path) {
    return { ret, inode_obj: /** @type {any} */ (this.#find(path)) }
  }

  /** @type {Fd['path_link']} */
  path_link(path, oldPath) {
    fs.renameSync(String(oldPath), this.#find(path))
    return ret
  }
}

/** `/`, which every path of the module starts at. */
export class Root extends Folder {
  constructor() {
    super('', [])
  }

  fd_prestat_get() {
    return { ret, prestat: wasi.Prestat.dir('/') }
  }
}
