/** What a tag that could not be rendered may have done. */
import { unread, type Mapping } from "../jinja/engine.ts";
import type { Tag } from "../jinja/tags.ts";

/** The parts of a config that decide whether a node is an asset, and which. */
export const decisive = ["enabled", "schema", "alias", "materialized", "meta", "group", "tags"];

export const unreadConfig = (names = decisive): Mapping =>
  Object.fromEntries(names.map((name) => [name, unread]));

export const mayRefer = ({ text }: Tag): boolean => /\b(ref|source)\s*\(/.test(text);

/** The settings that its `config` call names. With a mapping or a spread, they could be any. */
export function mayConfigure({ code }: Tag): Mapping {
  const written = /(?<![\w.])config\s*\(([^]*)/.exec(code)?.[1];
  if (written === undefined) return {};
  const names = [...written.matchAll(/\b(\w+)\s*=(?!=)/g)].map(([, name = ""]) => name);
  const isNamed = /^\s*(\)|\w+\s*=)/.test(written) && !/,\s*\*\*/.test(written);
  return unreadConfig(isNamed ? names : [...decisive, ...names]);
}
