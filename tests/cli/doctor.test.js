import assert from 'node:assert/strict'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, it } from 'node:test'
import { HOSTS, installEnvironment, mustRun, NEWEST, start } from '../support/index.js'
import { executable } from '../support/releases.js'
import { folderFor, homeFor } from '../support/scratch.js'
import { cli } from './support/run.js'

const doctor = (home, ...args) => cli(home.path, ['doctor', ...args])

/** Runs every `dsh plugin` command that doctor printed, and expects a clean bill after. */
async function assertFixes(home, { stdout, status }) {
  assert.equal(status, 1)
  const commands = [...stdout.matchAll(/^ +dsh plugin --profile headless (\w+) "?(.*?)"?$/gm)]
  assert.notEqual(commands.length, 0, stdout)
  for (const [, verb, target] of commands) {
    const exit = await home.plugin([verb, target])
    assert.equal(exit.status, 0, exit.stdout + exit.stderr)
  }
  const after = await doctor(home)
  assert.equal(after.status, 0, after.stdout)
}

for (const host of HOSTS) {
  describe(`doctor, in a profile of DSH ${host}`, () => {
    it('passes, run by Node or by the Node inside dsh', async (t) => {
      const home = await homeFor(t, { host, config: { mode: 'deny' } })
      const installed = join(home.pluginPath, 'js', 'cli.js')
      const env = { ...(await installEnvironment(home.path)), PATH: '' }
      const byNode = await start([process.execPath, installed, 'doctor', '--profile', 'headless'], { env })
        .exit
      const NODE_OPTIONS = `--require ${JSON.stringify(installed)}`
      const byDsh = await start([await executable(host), 'doctor'], { env: { ...env, NODE_OPTIONS } }).exit

      assert.match(byNode.stdout, /catches a sample[^]*config is valid: mode deny[^]*All is well/)
      assert.deepEqual([byNode.status, byNode.stderr], [0, ''])
      assert.deepEqual(byDsh, byNode)
    })
  })
}

describe('doctor names a command that fixes', () => {
  it('a profile without the plugin', async (t) => {
    const home = await homeFor(t)
    await home.plugin(['remove', 'dsh-unloop'])
    const report = await doctor(home)
    assert.match(report.stdout, /not among the dependencies[^]*not among the bundles/)
    await assertFixes(home, report)
  })

  it('a lost addon, and an old plugin', async (t) => {
    const home = await homeFor(t)
    const old = join(home.root, 'dsh-brake')
    mkdirSync(old)
    const manifest = { name: 'dsh-brake', version: '1.0.0', dsh: { bundle: { patch: './patch.yml' } } }
    writeFileSync(join(old, 'package.json'), JSON.stringify(manifest))
    writeFileSync(join(old, 'patch.yml'), '[]')
    assert.equal((await home.plugin(['add', old])).status, 0)
    for (const build of ['native', 'wasm'])
      rmSync(join(home.pluginPath, build), { recursive: true, force: true })

    const report = await doctor(home)
    assert.match(report.stdout, /no intact addon[^]*dsh-brake, which dsh-unloop replaces, is still installed/)
    await assertFixes(home, report)
  })
})

it('doctor sends the desktop app, whose profile dsh plugin refuses, to its Plugins page', async (t) => {
  const manifest = { dependencies: { 'dsh-unloop': 'git+file:///repository' } }
  const folder = folderFor(t, { 'profiles/desktop/package.json': JSON.stringify(manifest) })
  const { status, stdout } = await cli(folder, ['doctor', '--profile', 'desktop'])
  assert.equal(status, 1)
  assert.match(stdout, /Plugins page, remove\s+dsh-unloop\s+and then .+Plugins page, add\s+git\+file:/)
  assert.doesNotMatch(stdout, /dsh plugin/)
})

describe('doctor names the edit for', () => {
  const inProfile = (text) => (home) => writeFileSync(home.patchPath, text)
  const inHome = (name, text) => (home) => writeFileSync(join(home.path, name), text)
  const faults = [
    [
      'a missing bundle',
      (home) => home.editManifest((m) => m.dsh.profile.bundles.pop()),
      /add "dsh-unloop" to the list dsh\.profile\.bundles/,
    ],
    [
      'an old bundle',
      (home) => home.editManifest((m) => m.dsh.profile.bundles.push('dsh-loop-guard')),
      /delete "dsh-loop-guard" from the list/,
    ],
    [
      'a broken package.json',
      (home) => writeFileSync(join(home.profilePath, 'package.json'), '{,'),
      /cannot read .*package\.json: .*line 1/,
    ],
    [
      'an old row',
      inProfile('- id: x\n- id: loop-guard\n  config: {window: 9}\n'),
      /dsh-loop-guard is left at line 2 of .*\n.*under `- id: unloop`/,
    ],
    [
      'a wrong value',
      inProfile('- id: unloop\n  config: {mode: dney}\n'),
      /Did you mean deny\?\n.*the row at line 1 of .*cordis\.patch\.yml/,
    ],
    [
      'a disabled row',
      inProfile('- id: unloop\n  disabled: true\n'),
      /disables the plugin\n.*delete that row's `disabled:` line/,
    ],
    [
      'a row that the home disables',
      inHome('cordis.patch.yml', '- {id: unloop, disabled: "false"}'),
      /home.cordis\.patch\.yml disables/,
    ],
    [
      'a second insert',
      inProfile('- insert:\n    - {id: unloop, name: dsh-unloop}\n'),
      /line 2 of .* a second time/,
    ],
    [
      "an old row's name",
      inProfile('- id: unloop\n  name: dsh-brake\n  config: {mode: deny}\n'),
      /its name is dsh-brake\n.*delete that row's `name:` line/,
    ],
    [
      'two old rows that were both renamed',
      inProfile('- id: unloop\n  config: {mode: deny, stopAfter: 2}\n- id: unloop\n  config: {window: 9}\n'),
      /ignores mode, stopAfter in the row at line 1 .* the row at line 3 .*\n.*into the later row's config/,
    ],
    [
      "a mode that the home's config drops",
      (home) => {
        inProfile('- id: unloop\n  config: {mode: deny}\n')(home)
        inHome('cordis.patch.yml', '- id: unloop\n  config: {debug: true}\n')(home)
      },
      /ignores mode in the row at line 1 of .*profiles.* the row at line 1 of .*home.cordis/,
    ],
    ['a row under the wrong id', inProfile('- id: dsh-unloop\n  config: {}\n'), /change the id to unloop/],
    ...['Unloop', 'unlop', 'unlooop', 'un-loop', 'dsh_unloop', '"unloop "', 'Loop guard', 'ｕnloop'].map(
      (id) => [
        `the id ${id}`,
        inProfile(`- id: agent-loop\n  config: {maxTokens: 9}\n- id: ${id}\n  config: {maxTokens: 9}\n`),
        /row at line 3 of .*cordis\.patch\.yml: its id is .*\n.*change the id to unloop/,
      ],
    ),
    ['our keys under any other id', inProfile('- id: limits\n  config: {maxRequests: 9}'), /id is "limits"/],
    ...['name: dsh-unloop\n  config:', 'ID: unloop\n  config:', 'unloop:'].map((start) => [
      `a row that opens with ${start.split('\n')[0]}`,
      inProfile(`- ${start}\n    maxTokens: 9\n`),
      /line 1 .*it has no id/,
    ]),
    ['a config in a row of its own', inProfile('- id: unloop\n- config: {mode: deny}'), /line 2 .*no id/],
    ...['confg', 'Config', 'configs', 'options'].map((field) => [
      `the field ${field}`,
      inProfile(`- id: unloop\n  ${field}:\n    maxTokens: 9\n`),
      new RegExp(`ignores ${field} at line 2 of .*\\n.*change ${field} to config`),
    ]),
    [
      'a key beside config',
      inProfile('- id: unloop\n  config:\n  maxTokens: 9'),
      /line 3 .*\n.*indent maxTokens/,
    ],
    ['a misspelt key beside it', inProfile('- id: unloop\n  maxTokns: 9'), /maxTokns at line 2/],
    ['a misspelt section', inHome('settings.yaml', 'a: 1\nUnloop: {window: 9}'), /section Unloop at line 2/],
    ['a misnamed patch', inHome('cordis.patch.yaml', '- {id: unloop, config: {}}'), /does not read .*\.yaml/],
    [
      'a journal that cannot be written',
      inHome('unloop', ''),
      /cannot write the journal .*\n.*journal: false/,
    ],
    ['a patch with only comments', inProfile('# gone\n'), /add a line that holds only \[\]/],
    ['a patch in UTF-16', inProfile(Buffer.from('\ufeff[]', 'utf16le')), /save it as UTF-8/],
    [
      'a wrong saved setting',
      inHome('settings.yaml', 'unloop:\n  callWarnCount: 12\n  callDenyCount: 8\n'),
      /greater than callWarnCount[^]*section unloop of .*settings\.yaml/,
    ],
  ]
  for (const [name, spoil, advice] of faults) {
    it(name, async (t) => {
      const home = await homeFor(t, { host: NEWEST })
      spoil(home)
      const { stdout, status } = await doctor(home)
      assert.match(stdout, advice)
      assert.match(stdout, /\n1 problem\./)
      assert.equal(status, 1)
    })
  }
})

describe('doctor', () => {
  it('shows the config in force when several layers have one', async (t) => {
    const home = await homeFor(t, { config: { mode: 'nonsense', cutStreams: false } })
    writeFileSync(
      join(home.path, 'cordis.patch.yml'),
      '- id: unloop\n  config: {mode: deny, debug: !!js x}\n',
    )
    writeFileSync(join(home.path, 'settings.yaml'), 'unloop: {preset: aggressive}\n')
    const { stdout, status } = await doctor(home)
    assert.match(stdout, /has no effect[^]*!!js: debug[^]*mode deny, preset aggressive, cutStreams true/)
    assert.equal(status, 0)
  })

  const truths = [
    [{}, /ok +a loop of calls ends the turn after 3 repeated notices\n +ok +no budget is set/],
    [{ mode: 'remind' }, /note +mode remind never ends a turn.*`mode: stop`/],
    [{ mode: 'remind', stopLoops: true, stopAfter: 2 }, /ends the turn after 2 repeated notices/],
    [{ mode: 'deny', stopLoops: false }, /ends the turn after 3 refusals/],
    [{ maxRequests: 200, maxMinutes: 0.5 }, /a task is stopped at maxRequests 200 or maxMinutes 0\.5/],
    [
      { mode: 'observe', maxTokens: 9 },
      /^Nothing will be stopped in headless[^]*maxTokens 9 is only recorded/,
    ],
    [{ journal: false }, /note +journal is off/],
    [{ mode: 'deny' }, /DSH_UNLOOP_MODE is set.* mode observe\n.*only records/, 'Observe'],
    [{ mode: 'observe' }, /mode stop\n.*ends the turn/, 'stop'],
    [{}, /FAIL +DSH_UNLOOP_MODE.*deny[^]*correct or unset/, 'dney', 1],
  ]
  it('tells whether loops are stopped, the budgets, and what DSH_UNLOOP_MODE makes of both', async (t) => {
    const home = await homeFor(t)
    for (const [config, truth, DSH_UNLOOP_MODE = ' ', expected = 0] of truths) {
      await home.configure(config)
      const { stdout, status } = await cli(home.path, ['doctor'], { DSH_UNLOOP_MODE })
      assert.match(stdout, truth)
      assert.equal(status, expected)
    }
  })

  it("finds nothing amiss in the host's own rows", async (t) => {
    const home = await homeFor(t)
    const env = await installEnvironment(home.path)
    const { stdout: rows } = await mustRun(
      [await executable(NEWEST), '--profile', 'headless', '--dump-config'],
      { env },
    )
    assert.match(rows, /id: agent-loop/)
    writeFileSync(home.patchPath, rows)
    const { stdout, status } = await doctor(home)
    assert.equal(status, 0, stdout)
  })

  it('lets other profiles be, and says where it looked for a missing one', async (t) => {
    const home = await homeFor(t)
    mkdirSync(join(home.path, 'profiles', 'web'))
    writeFileSync(join(home.path, 'profiles', 'web', 'package.json'), '{}')
    const [all, web, typo] = [
      await doctor(home),
      await doctor(home, '--profile', 'web'),
      await doctor(home, '--profile', 'wbe'),
    ]
    const none = await cli(folderFor(t), ['doctor'])

    assert.match(all.stdout, /not guarding: web/)
    assert.match(web.stdout, /dsh plugin --profile web add .*\.tgz/)
    assert.match(typo.stdout, /no profile wbe in .*profiles\n.*\(headless, web\)/)
    assert.match(none.stdout, /no profile in .*profiles\n.*set DSH_HOME/)
    assert.deepEqual(
      [all, web, typo, none].map(({ status }) => status),
      [0, 1, 1, 1],
    )
  })
})
