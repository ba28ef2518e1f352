select * from {{ riders() }}, {{ weather.latest() }}
