/**
 * Copies strings into the module as Node does for a native addon. emnapi's own loops are many times slower,
 * and let half of a surrogate pair swallow the character after it.
 */

/** Node-API's status for success. */
const OK = 0

/**
 * @param {WebAssembly.ModuleImports} napi emnapi's functions, which still answer a wrong call.
 * @param {import('@emnapi/runtime').Context} context
 * @param {WebAssembly.Memory} memory
 */
export function stringImports(napi, context, memory) {
  let heap = Buffer.alloc(0)

  /**
   * @param {string} name
   * @param {BufferEncoding} encoding
   * @param {number} width The bytes of one code unit.
   */
  function getter(name, encoding, width) {
    /** @type {(env: number, handle: number, buffer: number, capacity: number, result: number) => number} */
    const get = (env, handle, buffer, capacity, result) => {
      const text = context.jsValueFromNapiValue(handle)
      if (typeof text !== 'string' || !result || (buffer && !capacity)) {
        return /** @type {Function} */ (napi[name])(env, handle, buffer, capacity, result)
      }
      // Memory that grows leaves its old views empty.
      if (heap.length === 0) heap = Buffer.from(memory.buffer)
      const start = buffer >>> 0
      const size = buffer
        ? heap.write(text, start, (capacity - 1) * width, encoding)
        : Buffer.byteLength(text, encoding)
      if (buffer) heap.writeUIntLE(0, start + size, width)
      heap.writeUInt32LE(size / width, result >>> 0)
      return OK
    }
    return { [name]: get }
  }

  return {
    ...getter('napi_get_value_string_utf8', 'utf8', 1),
    ...getter('napi_get_value_string_utf16', 'utf16le', 2),
  }
}
