import dlt
from dlt.sources.rest_api import rest_api_source


@dlt.resource(table_name="Boats")
def vessels():
    """Every boat of the fleet."""
    yield {"id": 1}


@dlt.transformer(data_from=vessels)
def repairs(vessel):
    yield vessel


@dlt.transformer
def parts(repair):
    yield repair


@dlt.source(name="fleet")
def fleet_source(docks=("north",)):
    def rows():
        yield {}

    yield vessels
    yield vessels | repairs | parts
    yield dlt.resource(rows, name="hidden", selected=False)
    for dock in docks:
        yield dlt.resource(rows, name=f"dock_{dock}")


def timetable():
    return rest_api_source(
        {
            "client": {"base_url": "https://example.com"},
            "resources": [
                "routes",
                {"name": "stops", "table_name": "halts", "endpoint": "{resources.routes.id}/stops"},
            ],
        }
    )


fleet = fleet_source(["north", "south"])
fleet.dock_south.apply_hints(table_name="south")
fleet.resources["dock_north"].selected = False
routes = timetable()
pipeline = dlt.pipeline("ferry", destination="duckdb", dataset_name="Harbour")
