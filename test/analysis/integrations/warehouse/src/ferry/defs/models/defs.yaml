type: ferry.parts.Layered
template_vars_module: .variables
attributes:
  project: "{{ context.project_root }}/dbt"
  layer: "{{ env('LAYER', 'gold') }}"
  exclude: "tag:daily package:weather"
  translation:
    key_prefix: "{{ prefix_of(node) }}"
    group_name: "{{ spec.group_name or node.schema | lower }}"
    tags:
      depth: "{{ node.fqn | length }}"
  translation_settings:
    enable_source_tests_as_checks: true
    enable_dbt_views_as_virtual_assets: true
post_processing:
  assets:
    - target: "tag:report"
      attributes:
        owners: ["team:{{ asset.key.path[-1] }}"]
        partitions_def: { type: static, partition_keys: [north, south] }
