- insert:
    - id: unloop
      name: dsh-unloop
