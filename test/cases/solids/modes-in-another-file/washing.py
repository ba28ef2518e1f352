from dagster import InputDefinition, OutputDefinition, composite_solid, pipeline, solid, success_hook

from settings import cold, hot, quick


def note(line):
    with open("out.txt", "a") as out:
        out.write(f"{line}\n")


@success_hook
def beep(context):
    note(f"beep for {context.solid.name}")


@solid("fill", required_resource_keys={"degrees"})
def fill_drum(context):
    return context.resources.degrees


@solid(config_schema=int)
def rinse(context, water: int) -> str:
    assert context.solid_config > 0, context.solid_def.name
    note(f"{context.pipeline_name} rinses {context.solid_config} times at {water}")
    return "wet"


@composite_solid(
    input_defs=[InputDefinition("water", int)], output_defs=[OutputDefinition(str, "load")]
)
def cycle(water):
    return rinse(water)


@solid(config_schema={"where": str})
def dry(context, load):
    note(f"{load} washing on the {context.solid_config['where']}")


@beep
@pipeline(mode_defs=[cold, hot], preset_defs=[quick])
def laundry():
    dry(cycle(fill_drum()))
