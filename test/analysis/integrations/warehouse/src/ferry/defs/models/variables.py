import dagster as dg


@dg.template_var
def prefix_of():
    return lambda node: "lake" if node["resource_type"] == "source" else "dw"
