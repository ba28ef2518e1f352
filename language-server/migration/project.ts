/** What one file's migration has to know of the others. */
import type { Expression, FunctionNode, Statement } from "../analysis/syntax/tree.ts";
import type { SyntaxNode } from "../analysis/syntax/walk.ts";
import type { PythonFile } from "./python-file.ts";

/** A top-level function, or the value of a top-level variable. */
export interface Global {
  file: PythonFile;
  node: Expression;
}

export class Project {
  readonly files: PythonFile[];
  /** Whether some run config asks for a process for each step. */
  readonly usesMultiprocess: boolean;
  /** A job has no mode, and may have a new name, so code that asks for these gets them from tags. */
  readonly asksForMode: boolean;
  readonly asksForPipelineName: boolean;
  readonly #globals = new Map<string, Global[]>();

  constructor(files: PythonFile[], texts: string[]) {
    this.files = files;
    this.usesMultiprocess = texts.some((text) => /\bmultiprocess["']?\s*:/.test(text));
    this.asksForMode = files.some(({ draft }) => /\.mode_def\.name\b/.test(draft.text));
    this.asksForPipelineName = files.some(({ draft }) =>
      /(context|ctx|_)\.pipeline_name\b/.test(draft.text),
    );
    for (const file of files) {
      for (const [name, node] of file.parsed.body.flatMap(globalsOf)) {
        this.#globals.set(name, [...(this.#globals.get(name) ?? []), { file, node }]);
      }
    }
  }

  /** Follows a name through imports. Nothing, if it might mean more than one thing. */
  resolve(file: PythonFile, use: SyntaxNode): Global | undefined {
    if (use.kind === "attribute") {
      const module = use.object.kind === "attribute" ? use.object.name : use.object;
      return module.kind === "name" ? this.#find(use.name.id, module.id, false) : undefined;
    }
    if (use.kind !== "name" || !file.isGlobal(use)) return undefined;
    const own = this.#globals.get(use.id)?.filter((each) => each.file === file) ?? [];
    if (own.length > 0) return own.length === 1 ? own[0] : undefined;
    for (const { module, names } of file.imports) {
      const original =
        names === "*" ? use : names.find(({ name, alias }) => (alias ?? name).id === use.id)?.name;
      const found = original && this.#find(original.id, module, true);
      if (found) return found;
    }
    return undefined;
  }

  isGlobal(definition: FunctionNode): boolean {
    return this.#globals.get(definition.name.id)?.some(({ node }) => node === definition) ?? false;
  }

  /** The functions that have one of these Dagster decorators. */
  decorated(...names: string[]): { file: PythonFile; node: FunctionNode }[] {
    return this.files.flatMap((file) =>
      file.nodes.flatMap((node) =>
        node.kind === "function" && file.isDecorated(node, ...names) ? { file, node } : [],
      ),
    );
  }

  /** With `reexported`, the module may be a package that takes the name from one of its files. */
  #find(name: string, module: string, reexported: boolean): Global | undefined {
    const tail = `/${module.replaceAll(".", "/")}`;
    const all = this.#globals.get(name) ?? [];
    const pathOf = ({ file }: Global): string => `/${file.path.replaceAll("\\", "/")}`;
    const exact = all.filter((g) =>
      pathOf(g)
        .replace(/(\/__init__)?\.py$/, "")
        .endsWith(tail),
    );
    const within = all.filter((each) => reexported && pathOf(each).includes(tail));
    const found = exact.length > 0 ? exact : within;
    return found.length === 1 ? found[0] : undefined;
  }
}

function globalsOf(statement: Statement): [string, Expression][] {
  if (statement.kind === "function") return [[statement.name.id, statement]];
  if (statement.kind !== "assign") return [];
  const { targets, value } = statement;
  return targets.flatMap((target): [string, Expression][] =>
    target.kind === "name" && value ? [[target.id, value]] : [],
  );
}
