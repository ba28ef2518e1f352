import dagster as dg

from tracing import built


class Tariff:
    def fare(self, minutes):
        return minutes // 10


class Town(dg.ConfigurableResource):
    docks: int


@dg.asset
def fares():
    return built("fares", Tariff().fare(25))


@dg.asset
def takings(fares):
    return built("takings", fares * 3)


@dg.asset
def docks(town: Town):
    return built("docks", town.docks)


defs = dg.Definitions(assets=[fares, takings, docks], resources={"town": Town(docks=4)})
