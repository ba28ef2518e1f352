from dagster import SourceAsset, asset

suppliers = SourceAsset("suppliers")


@asset
def stock(suppliers): ...


@asset(deps=["elsewhere"])
def shortages(stock): ...
