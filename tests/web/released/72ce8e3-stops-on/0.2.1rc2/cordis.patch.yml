- id: unloop
  config:
    mode: remind
    stopLoops: true
    maxRequests: 200
    maxTokens: 5000000
    maxMinutes: 90
    retryReasoningEffort: low
    retryTemperature: 0.7
    minWindowCalls: 6
    retryModel: deepseek-chat
- id: ui-settings-general
  name: "@deepseek-ai/dsh-client-ui-settings-general"
  config:
    welcomeNoticeVersion: 2026-09-28.1
