/** Where the key of each asset and check starts: the code that made it, and all that it is given. */
import { addTo, cachedBy, remembered, groupBy } from "../../../common/collections.ts";
import type { CodePart } from "../../../common/model/code-key.ts";
import { parentPath } from "../../../common/project/paths.ts";
import type { Assets, CheckSpec, Component, Op, Spec } from "../dagster/model.ts";
import { assetsOfComponent, type Repository, type ResolvedAsset } from "../dagster/repository.ts";
import { dataOf } from "../dbt/data.ts";
import type { DbtGraph, DbtNode } from "../dbt/nodes.ts";
import type { Program } from "../evaluator/program.ts";
import { stringOf } from "../evaluator/read.ts";
import { textOf, type Place } from "../syntax/source.ts";
import { DbtReach } from "./dbt.ts";
import { Reach } from "./digest.ts";
import { factoryOf } from "./factories.ts";
import type { PythonReach } from "./python-reach.ts";
import { dottedNamesIn } from "./resolvers.ts";
import { ResourceReach } from "./resources.ts";

const isPython = ({ source }: Place): boolean => source.file.endsWith(".py");
// dlt reads this by itself.
const dltSettings = ".dlt/config.toml";

export class AssetReach {
  readonly #python: PythonReach;
  readonly #program: Program;
  readonly #resources: ResourceReach;
  readonly #components = new Map<ResolvedAsset, Component[]>();
  readonly #checkComponents = new Map<unknown, Component[]>();

  constructor(
    python: PythonReach,
    program: Program,
    repository: Repository,
    components: Component[],
  ) {
    this.#python = python;
    this.#program = program;
    this.#resources = new ResourceReach(python, repository);
    for (const component of components) {
      for (const asset of assetsOfComponent(repository, component))
        addTo(this.#components, asset, component);
      for (const member of component.members)
        if (member.kind === "assets") addTo(this.#checkComponents, member.call, component);
    }
  }

  readonly asset = remembered(
    (asset: ResolvedAsset): Reach =>
      new Reach(() => {
        const { key, spec, definition, upstream } = asset;
        const shared: Reach[] = [];
        for (const at of spec.changedAt ?? []) shared.push(...this.#python.around(at));
        for (const each of this.#components.get(asset) ?? []) shared.push(this.component(each));
        if (!definition) return { next: [...this.#maker(spec), ...shared], readsOutside: true };
        const { dbt, fn } = definition;
        const models =
          dbt &&
          nodesByKey(dbt.keys)
            .get(key)
            ?.map((node) => this.dbt(dbt.graph).node(node));
        const next = [...(models ?? []), this.#definition(definition), ...shared];
        if (!spec.integration && fn?.returns?.kind !== "none")
          next.push(this.#resources.managerOf(spec));
        const inputs = upstream.filter(({ dependency }) => dependency.via !== "deps");
        for (const { target } of inputs) {
          next.push(
            target ? this.#resources.managerOf(target.spec) : this.#resources.defaultManager(),
          );
          if (target && !target.definition) next.push(this.asset(target));
        }
        const salt = inputs.map((each) => each.key as string);
        if (this.#python.readsGrouping)
          salt.push(JSON.stringify([stringOf(spec.group), spec.tags]));
        return { salt: salt.join("\n"), next };
      }),
  );

  check(check: CheckSpec, definition: Assets, subject: ResolvedAsset | undefined): Reach {
    const loads =
      subject && definition.specs.length === 0 ? [this.#resources.managerOf(subject.spec)] : [];
    const tests = definition.dbt ? (nodesByPlace(definition.dbt.graph).get(check.at) ?? []) : [];
    const { dbt } = definition;
    return new Reach(() => ({
      next: [
        this.#definition(definition),
        ...loads,
        ...(this.#checkComponents.get(definition.call) ?? []).map((each) => this.component(each)),
        ...(dbt
          ? [
              this.#python.other.whole(check.at.source.file),
              ...tests.map((node) => this.dbt(dbt.graph).node(node)),
            ]
          : []),
      ],
    }));
  }

  /** A pipeline's resources differ by mode, and are left out. */
  solid(solid: Op): Reach[] {
    return this.#maker(solid);
  }

  readonly dbt = remembered((graph: DbtGraph) => new DbtReach(this.#python, this.#program, graph));

  /** Its document, and the Python and the files that the document names. */
  readonly component = remembered(
    ({ at, document, whole, links }: Component): Reach =>
      new Reach(() => {
        const python = this.#python;
        const path = at.source.file;
        const data = JSON.stringify(dataOf(document));
        const part: CodePart = {
          file: python.files.relative(path),
          name: "",
          kind: "settings",
          line: at.source.positionAt(at.start).line,
          hash: python.hash(
            /[\uE000-\uF8FF]/.test(data) ? textOf(whole).replaceAll("\r\n", "\n") : data,
          ),
        };
        python.other.read.add(path);
        const folder = python.modules.at(parentPath(path));
        const dotted = dottedNamesIn(data).map((name) => python.modules.dotted(folder, name));
        const linked = links
          .flatMap(({ to }) => python.pieceAt(to) ?? [])
          .map((each) => python.piece(each));
        return {
          parts: [part],
          next: [
            ...linked,
            ...dotted.flatMap((each) => python.meant(each)),
            ...python.other.namedIn(path, data.replaceAll("\\n", " ")),
          ],
          readsOutside: /\benv[.(]/.test(data) || undefined,
        };
      }),
  );

  readonly #definition = remembered(
    (definition: Assets): Reach =>
      new Reach(() => ({
        next: [
          ...this.#maker(definition),
          ...this.#resources.usedBy(definition),
          this.#python.settings,
          ...(definition.specs.some(({ integration }) => integration === "dlt")
            ? this.#python.other.accessed([{ mode: "mention", template: dltSettings }])
            : []),
        ],
        // What a dbt model reads is told by its own SQL.
        readsOutside: definition.dbt
          ? false
          : definition.specs.some(({ integration }) => integration) || undefined,
      })),
  );

  /** The innermost call that holds all that the definition was made from, or else its whole statement. */
  #maker({ madeIn = [], fn, call }: Assets | Spec | Op): Reach[] {
    const python = this.#python;
    const places = [...madeIn.map(({ at }) => at), call.at];
    // What comes before a component is the load of the whole folder.
    const first = places.findLastIndex((at) => !isPython(at)) + 1;
    const pieces = [...places.slice(first), fn?.node]
      .map((at) => at && python.pieceAt(at))
      .filter((piece) => piece !== undefined);
    const [statement] = pieces;
    const made = first === 0 && statement && factoryOf(python, statement, madeIn, fn);
    if (made) return [made];
    // A function that is called by name has had its paths filled in by its caller.
    return pieces.map((piece) =>
      piece !== statement && first === 0 ? python.called(piece) : python.piece(piece),
    );
  }
}

const nodesByKey = cachedBy((keys: NonNullable<Assets["dbt"]>["keys"]) => {
  const nodes = new Map<string, DbtNode[]>();
  for (const [node, key] of keys) addTo(nodes, key, node);
  return nodes;
});

const nodesByPlace = cachedBy(({ nodes }: DbtGraph) => groupBy(nodes.values(), ({ at }) => at));
