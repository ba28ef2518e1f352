/** The database, schema and alias of a node. Macros may decide them, so each is worked out on demand. */
import { unread, type Data, type Mapping } from "../jinja/engine.ts";
import { textIn } from "./data.ts";
import type { Properties } from "./nodes.ts";
import type { Project } from "./project.ts";
import { Rendering, usualName } from "./rendering.ts";

export function addRelationNames(
  { root, setting }: Project,
  properties: Properties,
  config: Mapping,
): void {
  if (properties.resource_type === "source")
    properties.database ??= usualName(setting, "database", null, {});
  if (properties.resource_type === "source" || properties.resource_type === "test") return;
  const nameOf = (part: "database" | "schema" | "alias"): string => {
    const { name, version, resource_type, package_name, path, fqn, tags, meta } = properties;
    const node = { name, version, resource_type, package_name, path, fqn, tags, meta, config };
    const custom = config[part] ?? null;
    const macro = setting.macros.find(root.name, `generate_${part}_name`);
    const made = macro
      ? new Rendering(setting).callMacro(macro, [custom, node])
      : usualName(setting, part, custom, node);
    return textIn(config[`target_${part}`] ?? made)?.trim() ?? unread;
  };
  for (const part of ["database", "schema", "alias"] as const) {
    let value: Data | undefined;
    Object.defineProperty(properties, part, {
      enumerable: true,
      get: () => (value ??= nameOf(part)),
    });
  }
}
