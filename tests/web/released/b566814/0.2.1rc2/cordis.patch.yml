# Your patch layer for this dsh profile, applied after every bundle layer:
# a top-level YAML array of loader patch entries (id-targeted config
# overrides, disables, and insert lists; `!!js` expressions allowed).
- id: ui-settings-general
  name: '@deepseek-ai/dsh-client-ui-settings-general'
  config:
    welcomeNoticeVersion: 2026-09-28.1
- id: unloop
  name: dsh-unloop
  config:
    mode: deny
    preset: aggressive
    cutStreams: false
    progressAware: false
    journal: false
    language: zh
    cutRetries: 0
    carryOverChars: 0
    callWarnCount: 4
    callDenyCount: 12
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
    debug: true
