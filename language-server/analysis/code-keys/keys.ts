/** Works out the code keys of a location. Each asset takes the whole of the location's modules. */
import { CodeKey, checkId, type CodeKeys, type CodePart } from "../../../common/model/code-key.ts";
import { ancestors, isInside, partsBelow } from "../../../common/project/paths.ts";
import { walkFiles } from "../../../common/project/walk.ts";
import type { Repository } from "../dagster/repository.ts";
import type { Surroundings } from "../evaluator/program.ts";
import type { Texts } from "../texts.ts";

export interface ReadCodeKeys extends CodeKeys {
  /** The files and folders that the keys were read from, by absolute path. */
  files: ReadonlySet<string>;
}

export function codeKeysOf(
  texts: Texts,
  { root, tools }: Surroundings,
  repository: Repository,
  imported: Iterable<string>,
): ReadCodeKeys {
  const hashOf = (text: string): string => tools.hexDigest("sha256", text).slice(0, 20);
  const near = walkFiles(texts, root).filter((file) => /\.(py|sql|ya?ml)$/.test(file));
  const files = new Set([...imported, ...near].sort());
  const parts = [...files].map((file): CodePart => {
    const above = ancestors(root);
    const steps = above.findIndex((folder) => isInside(folder, file));
    return {
      file: "../".repeat(Math.max(steps, 0)) + partsBelow(above[steps] ?? "", file).join("/"),
      name: "",
      kind: file.endsWith(".py") ? "module" : file.endsWith(".sql") ? "sql" : "file",
      line: 0,
      hash: hashOf((texts.read(file) ?? "").replaceAll("\r\n", "\n")),
    };
  });
  const key = new CodeKey(hashOf(parts.map(({ file, hash }) => file + hash).join()), false, parts);
  return {
    assets: new Map(repository.assets.map((asset) => [asset.key, key])),
    checks: new Map(
      repository.checks.map(({ check }) => [checkId(check.asset.key, check.name), key]),
    ),
    unread: key,
    files,
  };
}
