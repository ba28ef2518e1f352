/** The arguments that only describe an asset or say when it runs. Its data does not depend on them. */
import type { Occurrence } from "../syntax/scopes.ts";
import type { ArgumentNode, CallNode, Expression, FunctionNode, Name } from "../syntax/tree.ts";

type BindingsOf = (name: Name) => Occurrence[];

const takesLabels =
  /^(asset|multi_asset|graph_asset|graph_multi_asset|asset_check|multi_asset_check|observable_source_asset|AssetSpec|AssetOut|AssetCheckSpec)$/;
const describesByDocstring =
  /^(\w*asset|\w*asset_check|(dbt|dlt|sling)_assets|op|graph|job|\w*sensor|schedule|resource|io_manager)$/;
const ownPackage = /^dagster(_dbt|_dlt|_sling)?$/;
const labels =
  /^(description|owners|automation_condition|auto_materialize_policy|(legacy_)?freshness_policy)$/;

/** Whether it is one of Dagster's calls that have labels. A function of the user's may do anything with them. */
export function hasLabels({ callee }: CallNode, bindingsOf: BindingsOf): boolean {
  return isDagsters(callee, takesLabels, bindingsOf);
}

export function docstringOf({ body: [first] }: FunctionNode): Expression | undefined {
  return first?.kind === "expression" && first.value.kind === "str" ? first.value : undefined;
}

/** Dagster makes a description of a docstring. Any other decorator may act on it, as that of an LLM's tool does. */
export function hasOnlyDagstersDecorators(
  { decorators }: FunctionNode,
  bindingsOf: BindingsOf,
): boolean {
  return (
    decorators.length > 0 &&
    decorators.every((each) =>
      isDagsters(each.kind === "call" ? each.callee : each, describesByDocstring, bindingsOf),
    )
  );
}

function isDagsters(callee: Expression, names: RegExp, bindingsOf: BindingsOf): boolean {
  const root = callee.kind === "attribute" ? callee.object : callee;
  const name = callee.kind === "attribute" ? callee.name : callee;
  if (root.kind !== "name" || name.kind !== "name" || !names.test(name.id)) return false;
  const bindings = bindingsOf(root);
  return (
    bindings.length > 0 &&
    bindings.every(({ binder }) =>
      binder?.kind === "import"
        ? binder.names.every((each) => each.name.id === "dagster")
        : binder?.kind === "from" && binder.level === 0 && ownPackage.test(binder.module),
    )
  );
}

export const isLabel = ({ name }: ArgumentNode): boolean => !!name && labels.test(name.id);

/** Code may ask Dagster for them, as an IO manager does that comments its tables. */
export const readsLabels = asksFor(
  /^((descriptions|owners|automation_conditions)_by_key|(compute|decorated)_fn)$/,
  labels,
);

/** A loader or a later call may set these, far from the asset's own code. */
export const readsGrouping = asksFor(/^(group_names|tags)_by_key$/, /^(group_name|tags)$/);

function asksFor(
  table: RegExp,
  ofSpec: RegExp,
): (attributes: { node: string; timing: { when: string } }[]) => boolean {
  const holder = /spec|_def$|^(op|asset_graph)$/;
  return (attributes) =>
    attributes.some(
      ({ node, timing }) =>
        timing.when !== "import" &&
        (table.test(node) ||
          (ofSpec.test(node) && attributes.some((each) => holder.test(each.node)))),
    );
}
