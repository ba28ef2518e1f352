solids:
  cycle:
    solids:
      rinse:
        config: 3
  dry:
    config:
      where: line
