import dagster as dg


@dg.op(out={"rows": dg.Out(), "header": dg.Out()})
def read(): ...


@dg.op(out=dg.DynamicOut())
def split(rows): ...


@dg.op
def tidy(value): ...


@dg.op(ins={"after": dg.In(dg.Nothing)})
def write(context, parts): ...


@dg.graph
def tidy_twice(value):
    return tidy(tidy(value))


@dg.graph
def export():
    rows, header = read()
    parts = split(tidy_twice(rows)).map(lambda part: tidy.alias("tidy_part")(part))
    done = write(parts.collect(), after=header)
    write.alias("summarize")([done, tidy(header)], after=done)


export_job = export.to_job(name="export_all")


@dg.schedule("0 * * * *", job=export_job)
def hourly_export(): ...
