import dagster as dg

cold = dg.ModeDefinition(
    "cold",
    # Straight from the tap.
    resource_defs={"degrees": dg.ResourceDefinition.hardcoded_resource(12)},
)
boiler = {"degrees": dg.ResourceDefinition.hardcoded_resource(60)}
hot = dg.ModeDefinition(name="hot", resource_defs=boiler)
quick = dg.PresetDefinition(
    "quick", {"solids": {"cycle": {"solids": {"rinse": {"config": 1}}}}}, ["fill", "cycle"], "hot"
)
