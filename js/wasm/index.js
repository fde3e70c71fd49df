/**
 * Runs the WebAssembly build of the addon: emnapi gives it Node-API, and a WASI over node:fs its files.
 * A linked folder has no dependencies installed, so `npm run build:wasm` bundles all this into wasm/host.cjs.
 */
import { instantiateAddonSync } from '@emnapi/core'
import asyncWork from '@emnapi/core/plugins/async-work'
import threadsafeFunction from '@emnapi/core/plugins/threadsafe-function'
import { createContext } from '@emnapi/runtime'
import { stringImports } from './strings.js'
import { commandEnvironment, createSystem, enterDirectory } from './system.js'

/** In pages of 64 KiB. The first must hold the stack and the module's data. */
const PAGES = { initial: 256, maximum: 65_536 }

/** Keeps its buffer at hand. emnapi asks for it dozens of times a call, and V8 answers from C++. */
class Memory extends WebAssembly.Memory {
  #buffer = new ArrayBuffer(0)

  get buffer() {
    // Memory that grows leaves its old buffer empty.
    return this.#buffer.byteLength > 0 ? this.#buffer : (this.#buffer = super.buffer)
  }
}

/**
 * @param {Buffer} bytes The module.
 * @param {boolean} isCommand Whether it is to run the command line, which needs more of the system.
 * @returns {typeof import('../addon.js')}
 */
export function instantiate(bytes, isCommand) {
  // By default the context dies when the event loop first runs empty, which a host may outlive.
  const context = createContext({ autoDestroy: false })
  const memory = new Memory(PAGES)
  const env = isCommand ? commandEnvironment() : process.env
  const { instance, addonModule } = instantiateAddonSync(/** @type {BufferSource} */ (bytes), {
    context,
    plugins: [asyncWork, threadsafeFunction],
    wasi: /** @type {any} */ (createSystem(env)),
    overwriteImports: (imports) => ({
      ...imports,
      env: {
        ...imports.env,
        ...imports.napi,
        ...imports.emnapi,
        ...stringImports(imports.napi, context, memory),
        memory,
        // What a panic is thrown as, until the export that it happened in catches it.
        __cpp_exception: /** @type {any} */ (new WebAssembly.Tag({ parameters: ['i32'] })),
      },
    }),
    beforeInit({ instance }) {
      for (const [name, register] of Object.entries(instance.exports)) {
        if (name.startsWith('__napi_register__')) /** @type {Function} */ (register)()
      }
    },
  })
  if (isCommand) enterDirectory(instance.exports, memory, String(env.PWD))
  return addonModule.exports
}
