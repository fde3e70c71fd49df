/** Holds the tables in src/host against the code of each release, whichever profile would load it. */
import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { CHECKOUT, HOSTS } from '../support/index.js'
import { unpackedTree } from '../support/releases.js'

/** Objects with these kinds are called `source` too, but belong to no message in the user's role. */
const NOT_SENDERS =
  'external fallback local model plugin provider system-prompt tool dsh-llm/assembler'.split(' ')

/** The words of the strings in the constants of a Rust file. */
function classified(file) {
  const constants = readFileSync(join(CHECKOUT, 'src/host', file), 'utf8').match(/^const [^=]*=[^;]*;/gm)
  return constants
    .flatMap((constant) => constant.match(/"[^"]*"/g) ?? [])
    .flatMap((list) => list.match(/[^\s"\\]+/g))
}

/** The main file of each of the release's own packages, nested ones included. */
function packagesIn(folder) {
  const scope = [join(folder, 'node_modules/@deepseek-ai'), join(folder, '@deepseek-ai')].find(existsSync)
  return (scope ? readdirSync(scope) : []).flatMap((name) => {
    const main = join(scope, name, 'lib/index.js')
    return [...(existsSync(main) ? [readFileSync(main, 'utf8')] : []), ...packagesIn(join(scope, name))]
  })
}

/** What `pattern` captures in `code`: a string, or a constant of that file which holds one. */
function namesIn(code, pattern) {
  return [...code.matchAll(pattern)].flatMap(([, value]) => {
    const constant = new RegExp(`const ${value.replace('$', '\\$')} = (?:[\\w.]+ \\?\\? )?("[^"]+")`)
    const literal = value.startsWith('"') ? value : code.match(constant)?.[1]
    return literal ? [JSON.parse(literal)] : []
  })
}

const VALUE = String.raw`("[^"]+"|[\w$]+)`
const TOOL = new RegExp(
  String.raw`(?:(?:defineTool|tools\.register)\(\{\s*name: |toolName: z\.string\(\)\.default\()${VALUE}`,
  'g',
)
const SOURCE = String.raw`(?:source|SOURCE|Source)(?::| =) (?:Object\.freeze\()?\{\s*`
const SENDER = new RegExp(String.raw`(?:${SOURCE}kind: (?!"plugin")|kind: "plugin",\s*plugin: )${VALUE}`, 'g')

for (const host of HOSTS) {
  describe(`the names in DSH ${host}`, async () => {
    const packages = packagesIn(await unpackedTree(host))
    const found = (pattern) => [...new Set(packages.flatMap((code) => namesIn(code, pattern)))]
    const without = (names, known) => names.filter((name) => !known.includes(name))

    it('of tools are all classified', () => {
      const tools = found(TOOL)
      assert.deepEqual(without(['bash', 'get_goal', 'run_code', 'subagent'], tools), [], 'the search works')
      assert.deepEqual(without(tools, classified('tools.rs')), [])
    })

    it('of senders are all classified', () => {
      const senders = found(SENDER)
      const expected = ['goal', 'schedule', 'tool-jobs', 'repeat-tool-reminder']
      assert.deepEqual(without(expected, senders), [], 'the search works')
      assert.deepEqual(without(senders, [...classified('source.rs'), ...NOT_SENDERS]), [])
    })
  })
}
