/** A place where config is written, with the schema that it has to fit. */
import type { CodeLocation } from "../../../common/model/code-location.ts";
import type { ConfigType } from "../../../common/model/config/schema.ts";
import type { ConfigPlace } from "../../../common/model/config/validate.ts";
import { keyName, type ConfigValue } from "../../../common/model/config/value.ts";
import type { Selection } from "../../../common/model/run.ts";
import type { Span } from "../../../common/model/span.ts";

export interface ConfigSite {
  type: ConfigType;
  value: ConfigValue;
  /** Marked when the fault has no token of its own, as when there is no config at all. */
  span: Span;
  /** The call to which a fix may add `run_config=`, when it has none. */
  bareCall?: Span;
  /** Missing fields at a shorter path than this may be supplied from elsewhere. */
  completeFromDepth?: number;
  /** A constructor drops the keywords that it does not know, where Dagster would refuse them. */
  dropsUnknownKeys?: boolean;
  /** The files that it is written in, if they are YAML. They may be empty, or may not parse. */
  yamlFiles?: string[];
  /** What a YAML file that stands alone is for. */
  target?: { location: CodeLocation; selection: Selection };
}

/** Every value in a config, outermost first. */
export function placesIn(value: ConfigValue): ConfigPlace[] {
  const places: ConfigPlace[] = [{ path: [], value }];
  for (const { path, value: parent } of places) {
    if (parent.kind === "list") {
      parent.items.forEach((item, index) =>
        places.push({ path: [...path, `${index}`], value: item }),
      );
    } else if (parent.kind === "mapping") {
      for (const entry of parent.entries)
        places.push({ ...entry, path: [...path, keyName(entry.key)] });
    }
  }
  return places;
}
