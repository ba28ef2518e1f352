/** Tells the settings of profiles.yml that reach a manifest from those that only open a connection. */
import { isScalar, visit } from "yaml";
import { parseYamlDocument } from "../../common/model/config/yaml-document.ts";
import { namesRead } from "./jinja.ts";

const naming = "target type database dbname project catalog schema dataset path".split(" ");

/** Whether a variable decides a target, database or schema, or a field that one of the texts reads. */
export function namesByVariable(profiles: string, texts: string[]): boolean {
  const read = texts.flatMap((text) => [...text.matchAll(/\btarget(?:\.get)?\W{1,2}(\w+)/g)]);
  const fields = new Set([...naming, ...read.map(([, field]) => field)]);
  const document = parseYamlDocument(profiles, { schema: "failsafe", uniqueKeys: false });
  let isFound = document.errors.length > 0;
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isScalar(value) || !fields.has(String(key.value))) return;
      // A DuckDB database is named after its file, whatever the folder.
      const text = String(value.value).replace(key.value === "path" ? /^.*\/(?=[^{}]*$)/ : "", "");
      isFound ||= namesRead(text).length > 0;
    },
  });
  return isFound;
}
