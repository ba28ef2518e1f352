/** The manifest that dbt last wrote. It is only asked for what source cannot tell. */
import { cachedBy } from "../../../common/collections.ts";
import { isMapping, type Data } from "../jinja/engine.ts";
import { Source, type Place } from "../syntax/source.ts";
import { resolvePath } from "../../../common/project/paths.ts";
import { mappingIn, textIn, textsIn } from "./data.ts";
import { startOf } from "./files.ts";
import type { Macro } from "./macros.ts";
import type { DbtGraph, DbtNode, Properties } from "./nodes.ts";

export interface StoredGraph extends DbtGraph {
  macros: Macro[];
}

/** `folder` is that of the project, if its source was found. */
export const storedGraph = cachedBy((source: Source, folder?: string): StoredGraph | undefined => {
  let manifest: Data;
  try {
    manifest = JSON.parse(source.text) as Data;
  } catch {
    return undefined;
  }
  if (!isMapping(manifest) || !isMapping(manifest.nodes)) return undefined;
  const metadata = mappingIn(manifest.metadata);
  const placeOf = ({ package_name, original_file_path }: Properties): Place => {
    const isOwn = folder !== undefined && package_name === metadata.project_name;
    return startOf(isOwn ? new Source(resolvePath(folder, original_file_path), "") : source);
  };
  const nodes = new Map<string, DbtNode>();
  for (const [id, entry] of Object.entries({ ...manifest.nodes, ...mappingIn(manifest.sources) })) {
    const written = mappingIn(entry);
    const text = (name: string): string => textIn(written[name]) ?? "";
    const properties: Properties = {
      ...written,
      unique_id: id,
      resource_type: text("resource_type"),
      name: text("name"),
      package_name: text("package_name"),
      original_file_path: text("original_file_path").replaceAll("\\", "/"),
      fqn: textsIn(written.fqn),
      tags: textsIn(written.tags),
      config: mappingIn(written.config),
    };
    nodes.set(id, { properties, at: placeOf(properties), parents: [], references: [] });
  }
  for (const node of nodes.values())
    node.parents = parentIdsOf(node).flatMap((id) => nodes.get(id) ?? []);
  return {
    name: textIn(metadata.project_name) ?? "",
    adapter: textIn(metadata.adapter_type),
    nodes,
    selectors: Object.values(mappingIn(manifest.selectors)).map(mappingIn),
    groups: Object.values(mappingIn(manifest.groups)).map(mappingIn),
    macros: Object.values(mappingIn(manifest.macros))
      .map(mappingIn)
      .map((each) => ({
        name: textIn(each.name) ?? "",
        package: textIn(each.package_name) ?? "",
        text: textIn(each.macro_sql) ?? "",
      })),
    gaps: [],
    broken: [],
  };
});

export function parentIdsOf({ properties }: DbtNode): string[] {
  return textsIn(mappingIn(properties.depends_on).nodes);
}
