selectors:
  - name: nightly
    definition:
      union:
        - method: tag
          value: daily
          parents: true
          parents_depth: 1
        - resource_type:snapshot
        - exclude:
            - tag: staging
