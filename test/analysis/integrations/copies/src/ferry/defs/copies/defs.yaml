type: dagster_sling.SlingReplicationCollectionComponent
attributes:
  replications:
    - path: replication.yaml
      translation:
        key_prefix: daily
        description: "Copies {{ stream_definition.name }}"
