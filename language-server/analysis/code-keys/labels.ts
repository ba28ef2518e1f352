/** The arguments that only describe an asset or say when it runs. Its data does not depend on them. */
import type { Occurrence } from "../syntax/scopes.ts";
import type { ArgumentNode, CallNode, Name } from "../syntax/tree.ts";

const takesLabels =
  /^(asset|multi_asset|graph_asset|graph_multi_asset|asset_check|multi_asset_check|observable_source_asset|AssetSpec|AssetOut|AssetCheckSpec)$/;
const labels =
  /^(description|owners|automation_condition|auto_materialize_policy|(legacy_)?freshness_policy)$/;

/** Whether it is one of Dagster's calls that have labels. A function of the user's may do anything with them. */
export function hasLabels({ callee }: CallNode, bindingsOf: (name: Name) => Occurrence[]): boolean {
  const [root, name] =
    callee.kind === "attribute" ? [callee.object, callee.name] : [callee, callee];
  if (root.kind !== "name" || name.kind !== "name" || !takesLabels.test(name.id)) return false;
  const bindings = bindingsOf(root);
  return (
    bindings.length > 0 &&
    bindings.every(({ binder }) =>
      binder?.kind === "import"
        ? binder.names.every((each) => each.name.id === "dagster")
        : binder?.kind === "from" && binder.level === 0 && binder.module === "dagster",
    )
  );
}

export const isLabel = ({ name }: ArgumentNode): boolean => !!name && labels.test(name.id);

/** Code may ask Dagster for them, as an IO manager does that comments its tables. */
export const readsLabels = asksFor(/^(descriptions|owners|automation_conditions)_by_key$/, labels);

/** A loader or a later call may set these, far from the asset's own code. */
export const readsGrouping = asksFor(/^(group_names|tags)_by_key$/, /^(group_name|tags)$/);

function asksFor(
  table: RegExp,
  ofSpec: RegExp,
): (attributes: { node: string; timing: { when: string } }[]) => boolean {
  const holder = /spec|_def$|^asset_graph$/;
  return (attributes) =>
    attributes.some(
      ({ node, timing }) =>
        timing.when !== "import" &&
        (table.test(node) ||
          (ofSpec.test(node) && attributes.some((each) => holder.test(each.node)))),
    );
}
