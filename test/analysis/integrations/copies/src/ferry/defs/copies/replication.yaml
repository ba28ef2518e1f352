source: TILLS
target: LAKE
defaults:
  object: "{stream_table}"
  meta:
    dagster:
      group: tills
streams:
  public.tickets:
  public."Season Passes":
    object: lake.passes
  file://data/fares.csv:
    meta:
      dagster:
        asset_key: lake.fares
        deps: [office.fares, office.classes]
        group: office
  public.old:
    disabled: true
