ui-onboarding:
  welcomeNoticeVersion: 2026-08-13.1
unloop:
  stopLoops: true
  maxRequests: 200
  maxTokens: 5000000
  maxMinutes: 90
  retryReasoningEffort: low
  retryTemperature: 0.7
  retryModel: deepseek-chat
