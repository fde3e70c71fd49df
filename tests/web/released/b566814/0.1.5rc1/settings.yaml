ui-onboarding:
  welcomeNoticeVersion: 2026-08-13.1
unloop:
  cutRetries: 0
  carryOverChars: 0
  callDenyCount: 12
  callWarnCount: 4
  callReWarnEvery: 2
  sequenceLength: 5
  sequenceCount: 4
  stallCalls: 7
  stopAfter: 3
  waitFactor: 2.5
  includeTools:
    - '*'
  excludeTools:
    - read
    - mcp_*
  pollingTools:
    - 查询状态
  ignoreArguments:
    mcp_*:
      - note
    ticket:
      - comment
      - label
  repeatDensity: 0.4
  window: 20
  lineRepeatThreshold: 8
  contextLineRepeatThreshold: 30
  minChars: 200
  crossStepThreshold: 4
  duplicateTextThreshold: 5
  duplicateTextWindowMs: 60000
  duplicateTextCooldownMs: 0
  minimumDuplicateChars: 100
  mode: deny
  preset: aggressive
  language: zh
  cutStreams: false
  progressAware: false
  journal: false
  debug: true
