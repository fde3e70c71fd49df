ui-onboarding:
  welcomeNoticeVersion: 2026-08-13.1
unloop:
  stopLoops: false
