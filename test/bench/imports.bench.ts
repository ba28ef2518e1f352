/** A run of a project whose import does what real ones do, beside Dagster's run of it. */
import { valueOf } from "../../common/protocol/problem-error.ts";
import { dedent, Project } from "../support/project.ts";
import { medianOf, type Figure } from "./report.ts";
import { timeDaglens, timeDagster, timesFaster } from "./sides.ts";

const tables = Array.from({ length: 8 }, (_, n) => `table_${n}`);

const source = (lastLine: string) =>
  dedent(`
    import logging, os, time
    from pathlib import Path
    import dagster as dg, duckdb, yaml
    from dotenv import load_dotenv

    load_dotenv()
    logging.basicConfig(level=os.getenv("LEVEL"))
    log = logging.getLogger(__name__)
    TABLES = yaml.safe_load((Path(__file__).parent / "tables.yaml").read_text())

    def table(name, deps):
        @dg.asset(name=name, deps=deps)
        def build(): log.info("%s", duckdb.sql("select 1").fetchall())
        return build
    assets = [table(name, TABLES[:n][-1:]) for n, name in enumerate(TABLES)]
    ${lastLine}`);

export async function measure(): Promise<Figure[]> {
  const project = new Project({ ".env": "LEVEL=INFO\n", "tables.yaml": JSON.stringify(tables) });
  const words = ["materialize", "-f", "definitions.py", "--select", "*"];
  valueOf(await (await project.runner()).calls.warm({ runtime: project.runtime }));

  const figure = async (name: string, lastLine: string): Promise<Figure> => {
    project.write({ "definitions.py": source(lastLine) });
    const theirs = await timeDagster(project, "asset", ...words);
    return timesFaster(name, await medianOf(7, () => timeDaglens(project, ...words)), theirs);
  };
  const figures = [
    { ...(await figure("8 steps, after dotenv, loggers and YAML", "")), target: { atLeast: 20 } },
    await figure("the same, with an import that cannot be shared", "STARTED = time.time()"),
  ];
  await project.close();
  return figures;
}
