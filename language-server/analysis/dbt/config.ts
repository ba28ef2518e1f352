/** Puts a node's config together from its layers, as dbt does. */
import { isMapping, type Mapping } from "../jinja/engine.ts";
import { listIn, mappingIn } from "./data.ts";
import type { Package } from "./packages.ts";

const sections: Record<string, string[]> = {
  model: ["models"],
  seed: ["seeds"],
  snapshot: ["snapshots"],
  source: ["sources"],
  test: ["data_tests", "tests"],
};

const materializations: Record<string, string | undefined> = {
  model: "view",
  seed: "seed",
  snapshot: "snapshot",
  test: "test",
};

/**
 * `own` is what its schema file and then its code say. The root project has the last word on a package.
 * A `None` there counts for the name of its table (`asked`), but in its `config` the project's value stays.
 */
export function configOf(
  root: Package,
  home: Package,
  type: string,
  fqn: string[],
  own: Mapping[],
): { config: Mapping; asked: Mapping } {
  const inherited = projectLayers(home, type, fqn);
  const overrides = home === root ? [] : projectLayers(root, type, fqn);
  const asked = merged(type, [...inherited, ...own, ...overrides]);
  if (!own.some((layer) => Object.values(layer).includes(null))) return { config: asked, asked };
  const set = Object.entries(asked).filter(([, value]) => value !== null);
  return { config: { ...merged(type, inherited), ...Object.fromEntries(set) }, asked };
}

function merged(type: string, layers: Mapping[]): Mapping {
  const defaults: Mapping =
    type === "source"
      ? {}
      : {
          materialized: materializations[type],
          alias: null,
          schema: null,
          database: null,
          group: null,
        };
  const config: Mapping = { enabled: true, tags: [], meta: {}, ...defaults };
  for (const layer of layers) {
    for (const [written, value] of Object.entries(layer)) {
      const name = written.replace(/_hook$/, "-hook");
      if (value === undefined) continue;
      if (/^tags$|-hook$/.test(name)) config[name] = [...listIn(config[name]), ...listIn(value)];
      else if (name === "meta" && isMapping(value) && isMapping(config.meta))
        config.meta = { ...config.meta, ...value };
      else if (name !== "meta" || value !== null) config[name] = value;
    }
  }
  return config;
}

/** From the whole section of `dbt_project.yml` down to the node itself. */
function projectLayers({ settings }: Package, type: string, fqn: string[]): Mapping[] {
  const section = sections[type]?.find((name) => name in settings);
  const levels = section ? [mappingIn(settings[section])] : [];
  for (const part of fqn) {
    const inner = levels.at(-1)?.[part];
    if (!isMapping(inner)) break;
    levels.push(inner);
  }
  // A mapping under a name with no `+` is a folder.
  return levels.map((level) =>
    Object.fromEntries(
      Object.entries(level)
        .filter(([name, value]) => name.startsWith("+") || !isMapping(value))
        .map(([name, value]) => [name.replace(/^\+\s*/, ""), value]),
    ),
  );
}
