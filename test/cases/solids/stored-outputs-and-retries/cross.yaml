solids:
  list_hives:
    config: [old, cross, east]
execution:
  multiprocess: # with its defaults
