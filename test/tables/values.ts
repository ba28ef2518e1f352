/** Copies Python values through the real runner, each from an IO manager that evaluates it. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { RowsRequest } from "../../common/model/table-view.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { dedent, type Project } from "../support/project.ts";

/** The asset `value` is whatever value.py evaluates to, and `file` is the file named in path.txt. */
export function anyValue(imports: string) {
  return {
    "definitions.py": dedent(`
      import collections, dataclasses, datetime as dt, pathlib
      from decimal import Decimal
      import dagster as dg
      ${imports}

      class Evaluating(dg.IOManager):
          def handle_output(self, context, obj): ...
          def load_input(self, context):
              return eval(pathlib.Path("value.py").read_text("utf-8").strip())

      @dg.asset(io_manager_def=Evaluating())
      def value(): ...

      @dg.asset
      def file():
          return dg.MaterializeResult(metadata={"path": pathlib.Path("path.txt").read_text("utf-8")})

      defs = dg.Definitions(assets=[value, file])`),
  };
}

export async function tryPreview(project: Project, asset: string) {
  return (await project.runner()).calls.preview({ ...project.site, asset: asset as AssetKey });
}

export async function previewOf(project: Project, expression: string) {
  project.write({ "value.py": expression });
  return valueOf(await tryPreview(project, "value"));
}

/** Each column as `[name, type, ...cells]`. */
export function byColumn({ copy, rows }: Awaited<ReturnType<typeof previewOf>>) {
  return copy.columns.map(({ name, type }, at) => [name, type, ...rows.map((row) => row[at])]);
}

export async function tryRows(project: Project, copy: string, request: Partial<RowsRequest> = {}) {
  return (await project.runner()).calls.tableRows({ copy, offset: 0, limit: 1000, ...request });
}
