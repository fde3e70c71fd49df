import assert from 'node:assert/strict'
import { describe, it } from 'node:test'
import { assertAnswered } from '../support/checks.js'
import { calling, endless, SAMPLE_HOSTS, read, shell, testPlugin, times, write } from '../support/index.js'
import { homeFor } from '../support/scratch.js'
import { incidents, notices, repliesBeforeNotice } from '../support/seen.js'

const FILES = ['alpha.txt', 'beta.txt', 'gamma.txt', 'delta.txt']
const TOPICS = ['lexer', 'parser', 'printer', 'bundler', 'linker', 'runtime']
const FILLER = 'Let me check the file.'
const STATUS =
  'I have looked at the failing build and I believe that the cause lies in the configuration, which I am now going to put right.'
const HOUSE_RULES =
  'House rules: keep every change small, run the whole suite before you finish, and never push to main.'

/** Each reply does new work, so that only its text can be at fault. */
const working = (texts) => texts.map((text, n) => ({ text, calls: [write(`${TOPICS[n]}.txt`)] }))

/** The notice is due after the last reply. `runaway-stream`, the eighth kind, is in streams.test.js. */
const CASES = {
  'repeated-call': {
    replies: times(6, calling(read('alpha.txt'))),
    names: ['read', 'alpha.txt'],
  },
  'call-cycle': {
    replies: times(3, ...FILES.map((file) => calling(read(file)))),
    names: ['read', 'alpha.txt'],
  },
  'stalled-calls': {
    // The first failure is news; the five after it are not.
    replies: TOPICS.map((flag) => calling(shell(`node missing.js --${flag}`))),
    names: ['missing.js'],
  },
  'duplicate-context': {
    replies: working(times(3, '')),
    patch: [testPlugin('neighbour', { injects: HOUSE_RULES })],
    names: ['neighbour'],
  },
  'dense-output': {
    replies: working([`${FILLER}\n`.repeat(12)]),
    config: { cutStreams: false },
    names: [FILLER, '12'],
  },
  'polluted-history': {
    replies: working(
      TOPICS.slice(0, 5).map((topic) => `Next comes the ${topic}.\n${`${FILLER}\n`.repeat(4)}`),
    ),
    names: [FILLER, '20'],
  },
  'repeated-output': {
    replies: [calling(read('alpha.txt')), ...times(3, { text: STATUS, calls: [read('alpha.txt')] })],
    names: ['I have looked at the failing build'],
  },
}

for (const host of SAMPLE_HOSTS) {
  describe(`incidents on DSH ${host}`, () => {
    for (const [kind, { replies, names, config, patch }] of Object.entries(CASES)) {
      it(`${kind} draws one notice, on time`, async (t) => {
        const home = await homeFor(t, { host, config, files: FILES })
        const run = await home.ask('Mend the build', [...replies, calling(write('fix.txt')), 'Done.'], {
          patch,
        })

        assertAnswered(run)
        assert.deepEqual(incidents(home), [`${kind} notice`])
        assert.equal(repliesBeforeNotice(run.requests), replies.length)
        const [notice, ...more] = notices(run.requests.at(-1))
        assert.deepEqual(more, [])
        for (const name of names) assert.ok(notice.includes(name), `${name} is missing from: ${notice}`)
        assert.ok(notice.length < 700)
        assert.doesNotMatch(notice, /\p{Script=Han}/u)
      })
    }

    it('speaks Chinese to someone who wrote in Chinese', async (t) => {
      const home = await homeFor(t, { host, files: FILES })
      const script = [
        { reasoning: endless('好。写。执行。') },
        ...times(6, calling(read('alpha.txt'))),
        '完成。',
      ]
      const run = await home.ask('请修复构建脚本里的错误', script)

      assertAnswered(run, '完成。')
      assert.deepEqual(incidents(home), ['runaway-stream cut', 'repeated-call notice'])
      const [cut, repeated] = notices(run.requests.at(-1))
      const quoted = cut.match(/[好写执行。]{4,}/g).join('')
      assert.ok(quoted.includes('好。写。执行。') && quoted.length <= 80, cut)
      for (const notice of [cut.replaceAll(/[好写执行]/g, ''), repeated]) {
        assert.ok(notice.match(/\p{Script=Han}/gu)?.length > 20, notice)
      }
    })
  })
}
