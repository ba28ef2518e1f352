"""Says which calls real Dagster takes, and which keywords its callables have."""

import inspect
import json
import sys
import warnings

import dagster as dg


def is_taken(call, names):
    try:
        made = eval(call, names)
        if isinstance(made, (dg.AssetsDefinition, dg.AssetSpec)):
            made = dg.Definitions(assets=[made])
        if isinstance(made, dg.Definitions):
            made.get_repository_def().load_all_definitions()
    except Exception:
        return False
    return True


def keywords_of(name):
    function = getattr(dg, name, None)
    parameters = inspect.signature(function).parameters.values() if function else []
    named = [each.name for each in parameters if each.kind != each.VAR_KEYWORD]
    return [*named, *getattr(function, "_deprecated_params", {})]


warnings.simplefilter("ignore")
asked = json.load(sys.stdin)
scope = {}
exec(asked["prelude"], scope)
taken = [call for call in asked["calls"] if is_taken(call, scope)]
keywords = {name: keywords_of(name) for name in asked["callables"]}
print(json.dumps({"taken": taken, "keywords": keywords}))
