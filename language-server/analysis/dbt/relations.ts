/** The database, schema and alias of a node. Macros may decide them, so each is worked out on demand. */
import { unread, type Data, type Mapping } from "../jinja/engine.ts";
import { textIn } from "./data.ts";
import type { Properties } from "./nodes.ts";
import type { Project } from "./project.ts";
import { Rendering } from "./rendering.ts";

export function addRelationNames({ root, setting }: Project, properties: Properties, config: Mapping): void {
  const { name, version } = properties;
  const [database, schema] = [setting.target.database, setting.target.schema].map(
    (each) => textIn(each) ?? unread,
  );
  if (properties.resource_type === "source") {
    properties.database ??= database;
    return;
  }
  if (properties.resource_type === "test") return;
  const node = { ...properties, raw_code: unread };
  const label = textIn(version)?.replaceAll(".", "_");
  const define = (
    part: string,
    usual: (custom: string | undefined) => string | undefined,
  ): void => {
    const macro = setting.macros.find(root.name, `generate_${part}_name`);
    const compute = (): Data | undefined =>
      config[`target_${part}`] ??
      (macro
        ? textIn(new Rendering(setting).callMacro(macro, [config[part] ?? null, node]))
        : usual(textIn(config[part]))
      )?.trim() ??
      unread;
    let value: Data | undefined;
    Object.defineProperty(properties, part, {
      enumerable: true,
      configurable: true,
      get: () => (value ??= compute()),
    });
  };
  define("database", (custom) => custom ?? database);
  define("schema", (custom) => (custom === undefined ? schema : `${schema}_${custom.trim()}`));
  define("alias", (custom) => custom ?? (label === undefined ? name : `${name}_v${label}`));
}
