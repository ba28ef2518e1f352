import dagster as dg

days = dg.StaticPartitionsDefinition(["mon", "tue", "wed"])


@dg.asset
def prices():
    print("pricing")
    return {"tea": 3}


@dg.asset
def menu(prices):
    print(f"tea costs {prices['tea']}")


@dg.asset_check(asset=prices)
def has_tea(prices):
    return dg.AssetCheckResult(passed="tea" in prices)


@dg.asset(partitions_def=days)
def sales(context):
    if context.partition_key == "wed":
        raise ValueError("closed on Wednesdays")
    return dg.Output(1, metadata={"rows": 1})


@dg.sensor(target=prices)
def deliveries(context):
    return dg.SkipReason(f"at {context.cursor}")


defs = dg.Definitions([prices, menu, sales], asset_checks=[has_tea], sensors=[deliveries])
