/** The parts of the web half that need no browser. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { flawIn, fromText, toText } from '../../js/client/typed.js'
import { pluginSchema } from '../../js/config.js'
import { rowHasComments } from '../../js/web-api.js'
import { CHECKOUT, start } from '../support/index.js'

const { addon } = loadAddon()
const readJson = (path) => JSON.parse(readFileSync(join(CHECKOUT, path), 'utf8'))
const schema = JSON.parse(addon.configSchema())

describe('derived files', () => {
  it('are not stale', async () => {
    const { status, stderr } = await start([
      process.execPath,
      join(CHECKOUT, 'scripts/generate.js'),
      '--check',
    ]).exit
    assert.equal(status, 0, stderr)
  })

  it('place every key on the page, in both languages', () => {
    for (const [key, property] of Object.entries(schema.properties)) {
      assert.notEqual(Boolean(property['x-main']), property['x-group'] in schema['x-groups'], key)
      for (const text of property['x-zh']) assert.match(text, /\p{Script=Han}/u, key)
      for (const language of ['en', 'zh']) {
        assert.equal(property['x-labels']?.[language].length, property.enum?.length, key)
      }
    }
    const [english, chinese] = ['en', 'zh'].map((language) => readJson(`locale/${language}.json`))
    assert.deepEqual(Object.keys(chinese.page), Object.keys(english.page))
  })

  it('name only settings that exist in the advice of a row', () => {
    for (const language of ['en', 'zh']) {
      const titles = [
        ...Object.values(schema.properties).map((key) => (language === 'en' ? key.title : key['x-zh'][0])),
        ...Object.values(schema['x-groups']).map((group) => group[language]),
      ]
      const { adviceCalls, adviceCuts, adviceBudget } = readJson(`locale/${language}.json`).page
      for (const name of (adviceCalls + adviceCuts + adviceBudget).match(/(?<=“).*?(?=”)/g))
        assert.ok(titles.includes(name), name)
    }
  })
})

describe('text typed into a box', () => {
  const read = (key, text) => {
    const value = fromText(schema.properties[key].type, text)
    const { config, problems } = JSON.parse(addon.checkSettings(JSON.stringify({ [key]: value }), 'en'))
    return problems[0]?.message ?? config[key]
  }
  const tools = ['read', 'mcp-x_*']
  const labels = { ticket: ['comment', 'label'], 'mcp_*': ['note'] }
  const cases = [
    ['window', ' ２０ ', 20],
    ['maxTokens', '1,000,000', 1_000_000],
    ['retryModel', ' 4.10 ', '4.10'],
    ['repeatDensity', '.4', 0.4],
    ['excludeTools', '', []],
    ['excludeTools', toText(tools), tools],
    ['excludeTools', 'read、mcp-x_*', tools],
    ['excludeTools', JSON.stringify(tools), tools],
    ['excludeTools', '- read - mcp-x_*', tools],
    ['ignoreArguments', '', {}],
    ['ignoreArguments', toText(labels), labels],
    ['ignoreArguments', JSON.stringify(labels), labels],
    ['ignoreArguments', 'ticket：comment\r\nmcp_*：note\r\nticket：label', labels],
    ['ignoreArguments', JSON.stringify(labels, null, 2), labels],
    ['ignoreArguments', 'ticket:\n  - comment\n  - label\n\n"mcp_*": [note]', labels],
    ['ignoreArguments', 'ticket:comment, label\nmcp_* : note', labels],
    ['ignoreArguments', 'mcp:github: comment', { 'mcp:github': ['comment'] }],
    ['ignoreArguments', 'mcp:github：comment', { 'mcp:github': ['comment'] }],
  ]
  for (const [key, text, value] of cases) {
    it(`${key}: ${JSON.stringify(text)}`, () => assert.deepEqual(read(key, text), value))
  }

  it('is refused with the line that is not a tool and its arguments', () => {
    for (const line of ['label', 'deploy note', 'deploy:', 'mcp:github comment', '标签']) {
      const flaw = flawIn(schema.properties.ignoreArguments, `ticket: comment\n${line}`)
      assert.deepEqual(flaw, ['unreadableLine', { line }])
    }
  })

  it('is refused with a hint when it is ambiguous', () => {
    assert.match(read('repeatDensity', '0,4'), /Did you mean 0\.4\?/)
    assert.match(read('window', 'Infinity'), /whole number/)
  })
})

describe('a schemastery that does not work as expected', () => {
  it('leaves a plain schema, which hands the config on', () => {
    assert.deepEqual(pluginSchema({})['~standard'].validate({ mode: 'Deny' }), { value: { mode: 'Deny' } })
  })
})

describe('the warning that a save deletes comments', () => {
  it('is for comments from just above our row up to the next', () => {
    const [ours, next] = ['- id: unloop\n  config:\n    mode: deny\n', '- id: other\n']
    assert.equal(rowHasComments(`${ours}# The next row.\n${next}`), true)
    assert.equal(rowHasComments(`${next}- { id: 'unloop', config: {} } # Mine.\r\n`), true)
    assert.equal(rowHasComments(`${next}\r\n# Why I deny.\r\n\r\n${ours}`), true)
    assert.equal(rowHasComments(`# The file.\n- id: first # Theirs.\n${ours}${next}  # Theirs.\n`), false)
  })
})
