/** The parts of the web half that need no browser. */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { loadAddon } from '../../js/addon-loader.js'
import { flawIn, fromText, toText } from '../../js/client/typed.js'
import { lostFromRow, lostFromSection } from '../../js/comments.js'
import { pluginSchema } from '../../js/config.js'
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
      const words = [property.title, property.description, ...property['x-zh']].join(' ')
      for (const other of Object.keys(schema.properties).filter((name) => /[A-Z]/.test(name)))
        assert.ok(!words.includes(other), `${key} speaks of ${other}`)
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
  const commands = ['bash: echo "a, b"; [ -f x ]', "bash: grep 'x'", 'read file_path=a*']
  const labels = { ticket: ['comment', 'label'], 'mcp_*': ['note'] }
  const cases = [
    ['window', ' ２０ ', 20],
    ['maxTokens', '1,000,000', 1_000_000],
    ['maxMinutes', '1,440', 1440],
    ['retryModel', ' 4.10 ', '4.10'],
    ['repeatDensity', '.4', 0.4],
    ['excludeTools', '', []],
    ['excludeTools', toText(tools), tools],
    ['excludeTools', 'read、mcp-x_*', tools],
    ['excludeTools', JSON.stringify(tools), tools],
    ['excludeTools', '- read - mcp-x_*', tools],
    ['excludeTools', 'read, bash: sh flaky.sh*', ['read', 'bash: sh flaky.sh*']],
    ['excludeTools', toText(commands), commands],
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

describe('the comments that a save deletes', () => {
  it("are those in the row's config on DSH 0.2, and those around it if the row goes", () => {
    const rows = [
      '- id: first # Theirs.',
      '',
      '# Above.',
      '- id: unloop # Id.',
      '  config: # Config.',
      '    mode: deny',
    ]
    const tail = ['    # Inside.', '# Below.', '- id: other # Theirs.', '']
    for (const end of ['\n', '\r\n']) {
      const patch = [...rows, ...tail].join(end)
      assert.deepEqual(lostFromRow(patch, false), ['# Config.', '# Inside.'])
      assert.deepEqual(lostFromRow(patch, true), ['# Above.', '# Id.', '# Config.', '# Inside.'])
    }
    assert.deepEqual(lostFromRow(`- { id: 'unloop', config: {} } # Mine.\n`, false), ['# Mine.'])
    assert.deepEqual(lostFromRow('# The file.\n[]\n', true), [])
  })

  it('are those of a key that goes, or of a list that changes, on DSH 0.1.5', () => {
    const lines = [
      'a: 1 # Theirs.',
      'unloop:',
      '  # Why.',
      '  mode: deny # Strict.',
      '  excludeTools:',
      '  - read # Slow.',
    ]
    const text = [...lines, '    # Off: bash.', '  # Wide.', '  window: 20', 'b: 2 # Theirs.'].join('\n')
    const lost = (key, value) => lostFromSection(text, [{ op: value ? 'set' : 'unset', path: [key], value }])
    assert.deepEqual([lost('mode', 'remind'), lost('mode')], [[], ['# Why.', '# Strict.']])
    assert.deepEqual(lost('excludeTools', ['bash']), ['# Slow.', '# Off: bash.'])
    assert.deepEqual([lost('window'), lost('debug')], [['# Wide.'], []])
  })
})
