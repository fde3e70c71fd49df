import assert from 'node:assert/strict'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { CHECKOUT } from '../support/index.js'
import { folderFor } from '../support/scratch.js'
import { Log, readAgain, troubled } from './support/logs.js'
import { cli, launch, scan } from './support/run.js'

/** Three equal calls: an incident only if `callWarnCount` has been lowered. */
const log = new Log().say('Go').times(3, readAgain)
const withConfig = (t, config, ...args) =>
  scan(folderFor(t, { 'log.jsonl': log, 'c.yml': config }), 'log.jsonl', '--config', 'c.yml', ...args)

const PROFILE = `# Mine
- id: llm-deepseek
  config:
    apiKey: !!js process.env.KEY ?? ''
    callWarnCount: 99
  disabled: !!js "!process.env.KEY"
- id: unloop   # the guard
  config:
    callWarnCount: 3 # 三次
`

describe('--config', () => {
  const forms = {
    "a profile's patch": PROFILE,
    'the same with a BOM and CRLF': `\ufeff${PROFILE.replaceAll('\n', '\r\n')}`,
    'the same in UTF-16': Buffer.from(`\ufeff${PROFILE}`, 'utf16le'),
    'an inserted row':
      '- insert:\n    - id: guard\n      name: dsh-unloop\n      config: {callWarnCount: 3}\n',
    'the last of several patches': `- id: unloop\n  config: {callWarnCount: 9}\n${PROFILE}- id: unloop\n`,
    'an alias': '- id: other\n  config: &mine {callWarnCount: 3}\n- id: unloop\n  config: *mine\n',
    'a bare block': '---\nmode: Deny\ncallWarnCount: "3"\n',
    'a config block': 'config:\n  callWarnCount: 3\n',
    'one row': 'id: unloop\nconfig:\n  callWarnCount: 3\n',
    "the settings page's file": 'locale:\n  language: zh\nunloop:\n  callWarnCount: 3\n',
    JSON: '{\n\t"callWarnCount": 3\n}',
  }
  for (const [name, config] of Object.entries(forms)) {
    it(`takes ${name}`, async (t) => {
      const { found, stderr } = await withConfig(t, config)
      assert.deepEqual([found, stderr], [['repeated-call notice'], ''])
    })
  }

  it('says so when a patch has no config for the plugin, or only an old one', async (t) => {
    const none = await withConfig(t, '# Nothing yet\n[]\n')
    const old = await withConfig(t, '- id: dsh-brake\n  config:\n    callWarnCount: 3\n')
    assert.match(none.stderr, /no config for the row unloop, so the defaults apply/)
    assert.match(old.stderr, /defaults apply[^]*dsh-brake at line 1 applies once it is under `- id: unloop`/)
    assert.deepEqual([none.status, old.status], [0, 0])
  })

  it('names the keys that a later row drops, and replays what DSH would run', async (t) => {
    const { found, stderr } = await withConfig(t, `${PROFILE}- id: unloop\n  config: {window: 9}\n`)
    assert.match(stderr, /DSH ignores callWarnCount in the row at line 7 /)
    assert.deepEqual(found, [])
  })

  const refused = [
    ['every wrong key', 'callWarnCont: 3\nrepeatDensity: 35\n', /callWarnCount\?[^]*Did you mean 0\.35\?/],
    ['an expression', '- id: unloop\n  config:\n    mode: !!js "env.MODE"\n', /mode comes from a !!js/],
    ['a tab', 'config:\n\tmode: deny\n', /not valid YAML at line 2.*spaces, not tabs/],
    ['a pasted fence', '```yaml\nmode: deny\n```\n', /delete the Markdown fence/],
    ['a no-break space', 'mode:\u00a0deny\nwindow: 9\n', /no-break spaces/],
    ['a repeated key', 'mode: deny\nmode: remind\n', /line 2: duplicated key/],
    ['a key that lost its indent', '- id: unloop\n  config:\n  mode: deny\n', /indent mode under/],
    ['the name as the id', '- id: dsh-unloop\n  config: {mode: deny}\n', /change the id to unloop/],
    ['a list of keys', '- mode: deny\n', /line 1 is not a row/],
    ['endless nesting', '- '.repeat(100_000), /more than 100 levels/],
    ['a huge file', '#'.repeat(5 << 20), /over the limit of 4 MiB/],
  ]
  for (const [name, config, cause] of refused) {
    it(`refuses ${name}, and names the cause`, async (t) => {
      const { status, stdout, stderr } = await withConfig(t, config)
      assert.match(stderr, cause)
      assert.deepEqual([status, stdout], [2, ''])
    })
  }
})

describe('--profile', () => {
  const home = (t, more) =>
    folderFor(t, {
      'sessions/log.jsonl': log,
      'profiles/web/package.json': '{"dependencies":{"dsh-unloop":"1"}}',
      'profiles/web/cordis.patch.yml': PROFILE,
      ...more,
    })

  it("replays the profile's layers, and says so", async (t) => {
    const folder = home(t, { 'settings.yaml': 'unloop: {preset: aggressive}\n' })
    for (const command of ['scan', 'study']) {
      const { stdout, stderr } = await cli(folder, [command, '--profile', 'web'])
      assert.match(
        stdout,
        /1 loop[^]*Replayed with the profile web: mode stop, preset aggressive, callWarnCount 3\./,
      )
      assert.equal(stderr, '')
    }
  })

  it('heeds DSH_UNLOOP_MODE as DSH would, which a replay of the defaults does not', async (t) => {
    const said = async (...args) =>
      (await cli(home(t), ['scan', ...args], { DSH_UNLOOP_MODE: 'deny' })).stdout
    assert.match(await said('--profile', 'web'), /the profile web and DSH_UNLOOP_MODE: mode deny/)
    assert.match(await said('--profile', 'web', '--set', 'mode=observe'), /web and --set: mode observe/)
    assert.match(await said(), /the defaults: mode stop/)
  })

  it('refuses a profile that is missing or cannot be read', async (t) => {
    const missing = await scan(home(t), '--profile', 'wbe')
    const broken = await scan(home(t, { 'cordis.patch.yml': '- [' }), '--profile', 'web')
    assert.match(missing.stderr, /no profile wbe in .*, which has web\./)
    assert.match(broken.stderr, /doctor --profile web` says why/)
    assert.deepEqual([missing.status, broken.status], [2, 2])
  })
})

describe('--set', () => {
  it('wins over the file, its expressions included, and the last wins', async (t) => {
    const config = 'callWarnCount: !!js three()\n'
    const { found } = await withConfig(t, config, '--set', 'callWarnCount=5', '--set', 'callWarnCount=3')
    assert.deepEqual(found, ['repeated-call notice'])
  })

  it('takes lists and patterns as they are typed', async (t) => {
    for (const list of ['[bash, read]', 'bash,read', '*ead']) {
      assert.equal((await withConfig(t, PROFILE, '--set', `excludeTools=${list}`)).status, 0)
    }
  })

  it('refuses what is no assignment', async (t) => {
    const { status, stderr } = await withConfig(t, '', '--set', 'deny')
    assert.match(stderr, /KEY=VALUE, such as mode=deny/)
    assert.equal(status, 2)
  })
})

describe('the command', () => {
  it('finds the home as DSH does', async (t) => {
    const folder = folderFor(t, { '.dsh/sessions/a.jsonl': troubled(4), 'other/sessions/a.jsonl': new Log() })
    const status = async (DSH_HOME) =>
      (await cli(folder, ['scan'], { DSH_HOME, HOME: folder, USERPROFILE: folder })).status
    assert.deepEqual([await status(' '), await status('~/other')], [1, 0])
  })

  it('has a version, help with examples, and status 2 for a usage error', async (t) => {
    const folder = folderFor(t)
    const { version } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'))
    assert.equal((await cli(folder, ['--version'])).stdout, `dsh-unloop ${version}\n`)
    for (const command of [[], ['scan'], ['study'], ['incidents'], ['doctor']]) {
      const { stdout, status } = await cli(folder, [...command, '--help'])
      assert.match(stdout, /Examples:\n {2}dsh-unloop /)
      assert.equal(status, 0)
    }
    for (const args of [[], ['scna'], ['scan', '--jsno']]) assert.equal((await cli(folder, args)).status, 2)
  })

  it('reports a fault of its own in one line', async (t) => {
    const env = { DSH_UNLOOP_INJECT_PANIC: 'runCli' }
    const [scanned, checked] = [
      await cli(folderFor(t), ['scan'], env),
      await cli(folderFor(t), ['doctor'], env),
    ]
    assert.match(scanned.stderr, /^dsh-unloop had a fault.*injected.*\n$/)
    assert.deepEqual([scanned.status, checked.status], [2, 1])
  })

  describe('with more to print than a pipe holds', () => {
    const started = async (t) => {
      const folder = folderFor(t, { 'log.jsonl': new Log().times(6000, readAgain) })
      const run = launch(folder, [
        'scan',
        'log.jsonl',
        '--json',
        '--set',
        'callReWarnEvery=1',
        '--set',
        'stopLoops=false',
      ])
      await once(run.child.stdout, 'data')
      return run
    }

    it('ends quietly when its reader has left', async (t) => {
      const { child, exit } = await started(t)
      child.stdout.destroy()
      const { status, stderr } = await exit
      assert.deepEqual([status, stderr], [1, ''])
    })

    it('ends on Ctrl-C', async (t) => {
      const { child, exit } = await started(t)
      child.kill('SIGINT')
      assert.doesNotMatch((await exit).stdout, /"sessions"/)
      assert.equal(child.signalCode, 'SIGINT')
    })
  })
})
