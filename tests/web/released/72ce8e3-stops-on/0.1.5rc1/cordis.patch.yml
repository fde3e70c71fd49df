- id: unloop
  config:
    mode: remind
    minWindowCalls: 6
