solids:
  list_hives:
    config: [old, swarm]
execution:
  multiprocess:
    config:
      max_concurrent: 2
