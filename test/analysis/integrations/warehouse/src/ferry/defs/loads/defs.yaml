type: dagster_dlt.DltLoadCollectionComponent
attributes:
  loads:
    - source: .sources.fleet
      pipeline: .sources.pipeline
      partitions_def: { type: daily, start_date: 2025-01-01 }
    - source: ferry.defs.loads.sources.routes
      pipeline: .sources.pipeline
      translation:
        key: "{{ pipeline.pipeline_name }}/{{ resource.name }}"
        group_name: "{{ resource.source_name }}"
        deps: []
