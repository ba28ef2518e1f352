/** `pathlib`, `os.path` and `open`. Files are only ever read. */
import type { Listing } from "../../../common/project/file-system.ts";
import {
  baseName,
  isAbsolute,
  isInside,
  parentPath,
  partsBelow,
  resolvePath,
  separatorOf,
} from "../../../common/project/paths.ts";
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, given, numberOf, positionals, stringOf } from "../evaluator/read.ts";
import {
  bool,
  native,
  str,
  unknown,
  type Call,
  type Model,
  type PathValue,
  type Value,
} from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import {
  fromPlain,
  objectWith,
  onStrings,
  pathOf,
  unreadable,
  within,
  type Models,
  type Plain,
} from "./models.ts";
import {
  anchorOf,
  folderOf,
  join,
  joinWith,
  nameOf,
  partsOf,
  suffixOf,
  withoutSuffix,
} from "./paths.ts";
import { wildcardPattern } from "./wildcards.ts";

const path = (text: string, at: Place): PathValue => ({ kind: "path", path: text, at });

export function absolute(run: Evaluator, text: string): string {
  return resolvePath(run.program.surroundings.root, text);
}

export function separatorIn(run: Evaluator): string {
  return separatorOf(run.program.surroundings.root);
}

function kindOf(run: Evaluator, text: string): "file" | "folder" | undefined {
  const whole = absolute(run, text);
  run.unit.files.add(whole);
  return run.program.sourceFiles.list(parentPath(whole))?.get(baseName(whole));
}

/** As `Path` writes it: with the system's own slash, and no empty or `.` parts. */
function tidy(run: Evaluator, text: string): string {
  const [anchor, separator] = [anchorOf(text), separatorIn(run)];
  const parts = partsOf(text.slice(anchor.length), separator).filter((part) => part !== ".");
  return anchor.replace("/", separator) + parts.join(separator) || ".";
}

function listFolder(run: Evaluator, text: string): Listing | undefined {
  const folder = absolute(run, text);
  run.unit.files.add(folder);
  const listing = run.program.sourceFiles.list(folder);
  // Each folder costs a read of the disk, which is worth many steps.
  run.spend(500 + (listing?.size ?? 0));
  return listing;
}

/** The text's place is the whole file, which lets a parser of it point into that file. */
export function readText(run: Evaluator, text: string, at: Place): Value {
  // What a step reads as it runs is data, which may be huge and has no bearing on definitions.
  if (run.unit.isolated && !/\.ya?ml$/.test(text)) return unknown("it is read during a run", at);
  const file = absolute(run, text);
  run.unit.files.add(file);
  const source = run.program.sourceFiles.source(file);
  if (!source) return run.fail("FileNotFoundError", `${nameOf(text)} was not found`, at);
  return str(source.text, { source, start: 0, end: source.text.length });
}

function openFile(run: Evaluator, text: string, call: Call): Value {
  if (!/^r[bt]?$/.test(stringOf(given(call, "mode", 1)) ?? "r")) return call;
  const content = readText(run, text, call.at);
  if (content.kind !== "str") return content;
  const lines: Model = (inner, use) => fromPlain(inner, content.value.match(/.*\n|.+/g) ?? [], use);
  return objectWith({ content, read: () => content, readlines: lines, __iter__: lines }, call.at);
}

function glob(run: Evaluator, folder: string, [pattern, ...rest]: string[]): string[] {
  if (pattern === undefined) return [folder];
  if (!/[*?[]/.test(pattern))
    return kindOf(run, join(folder, pattern)) ? glob(run, join(folder, pattern), rest) : [];
  const entries = [...(listFolder(run, folder) ?? [])];

  if (pattern === "**") {
    const inner = entries.filter(
      ([name, kind]) => kind === "folder" && !name.startsWith(".") && !isLoop(run, folder, name),
    );
    return [
      ...glob(run, folder, rest),
      ...inner.flatMap(([name]) => glob(run, join(folder, name), [pattern, ...rest])),
    ];
  }
  const expression = wildcardPattern(pattern);
  return entries
    .filter(([name]) => expression.test(name))
    .flatMap(([name]) => glob(run, join(folder, name), rest));
}

function isLoop(run: Evaluator, folder: string, name: string): boolean {
  return run.program.sourceFiles.isLoop(absolute(run, join(folder, name)));
}

/** As `os.walk`, though pruning its lists of folders has no effect. */
function walkFolder(run: Evaluator, folder: string): Plain[] {
  const entries = [...(listFolder(run, folder) ?? [])];
  const named = (kind: string): string[] =>
    entries.flatMap((entry) => (entry[1] === kind ? entry[0] : []));
  const inner = named("folder")
    .filter((name) => !isLoop(run, folder, name))
    .flatMap((name) => walkFolder(run, join(folder, name)));
  return [[folder, named("folder"), named("file")], ...inner];
}

type PathFunction = (run: Evaluator, text: string, call: Call, ...others: string[]) => Value;

/** A model of a function, or a method of `Path`, whose positional arguments are paths. */
const onPath =
  (compute: PathFunction): Model =>
  (run, call) => {
    const texts = positionals(call).map(pathOf);
    const [first, ...others] = allKnown(texts) && !call.gap ? texts : [];
    return first === undefined ? unreadable(call) : compute(run, first, call, ...others);
  };

const asPlain = (compute: (run: Evaluator, text: string) => Plain): Model =>
  onPath((run, text, call) => fromPlain(run, compute(run, text), call));
const paths = (run: Evaluator, texts: string[], { at }: Call): Value =>
  run.list(
    texts.map((text) => path(tidy(run, text), at)),
    at,
  );
const exists = onPath((run, text, { at }) => bool(kindOf(run, text) !== undefined, at));
const isFile = asPlain((run, text) => kindOf(run, text) === "file");
const isFolder = asPlain((run, text) => kindOf(run, text) === "folder");
const resolve = onPath((run, text, { at }) => path(absolute(run, text), at));
const newPath = onPath((run, text, { at }, ...others) =>
  path(tidy(run, join(text, ...others)), at),
);

const pathMethods: Models = {
  resolve,
  absolute: resolve,
  expanduser: newPath,
  joinpath: newPath,
  exists,
  is_file: isFile,
  is_dir: isFolder,
  as_posix: onStrings((text) => text.replaceAll("\\", "/")),
  with_suffix: onPath((_, text, { at }, suffix = "") => path(withoutSuffix(text) + suffix, at)),
  with_name: onPath((_, text, { at }, name = "") => path(join(folderOf(text), name), at)),
  relative_to: onPath((_, text, call, base = "") =>
    text.startsWith(base) ? path(text.slice(base.length + 1), call.at) : unreadable(call),
  ),
  read_text: onPath((run, text, { at }) => readText(run, text, at)),
  open: onPath(openFile),
  iterdir: onPath((run, text, call) => paths(run, glob(run, text, ["*"]), call)),
  glob: onPath((run, text, call, pattern = "") =>
    paths(run, glob(run, text, partsOf(pattern, separatorIn(run))), call),
  ),
  rglob: onPath((run, text, call, pattern = "") =>
    paths(run, glob(run, text, ["**", ...partsOf(pattern, separatorIn(run))]), call),
  ),
};

export const pathBehaviour: Behaviour<PathValue> = {
  types: () => ["Path", "PurePath", "PathLike"],
  identity: (self) => self.path,
  text: (self) => self.path,
  operate(self, operator, other, at) {
    const tail = pathOf(other);
    if (operator !== "/" || tail === undefined) return undefined;
    const whole = join(self.path, tail);
    return path(whole.replaceAll("/", separatorOf(whole)), at);
  },
  attribute(run, self, name, at) {
    const up = (levels: number): Value => {
      let text = self.path;
      for (let level = 0; level < levels && text !== folderOf(text); level++) text = folderOf(text);
      return path(text || ".", at);
    };
    switch (name) {
      case "parent":
        return up(1);
      case "parents":
        return objectWith(
          {
            __getitem__: (_, call) => {
              const index = numberOf(call.args[0]?.value);
              return index === undefined ? unreadable(call) : up(index + 1);
            },
          },
          at,
        );
      case "name":
        return str(nameOf(self.path), at);
      case "stem":
        return str(withoutSuffix(nameOf(self.path)), at);
      case "suffix":
        return str(suffixOf(self.path), at);
      case "parts":
        return run.sequence(
          "tuple",
          [
            anchorOf(self.path),
            ...partsOf(self.path.slice(anchorOf(self.path).length), separatorIn(run)),
          ]
            .filter(Boolean)
            .map((part) => str(part, at)),
          at,
        );
    }
    const method = Object.hasOwn(pathMethods, name) ? pathMethods[name] : undefined;
    return (
      method &&
      native(
        (inner, call) => method(inner, { ...call, args: [{ value: self, at }, ...call.args] }),
        at,
      )
    );
  },
};

export const files: Models = {
  "builtins.open": onPath(openFile),
  "pathlib.Path": newPath,
  "pathlib.PurePath": newPath,
  "pathlib.Path.cwd": (run, { at }) => path(absolute(run, "."), at),
  "os.getcwd": (run, { at }) => str(absolute(run, "."), at),
  "os.fspath": onStrings((text) => text),
  "os.listdir": asPlain((run, text) => {
    const listing = listFolder(run, text);
    return listing && [...listing.keys()];
  }),
  "os.walk": asPlain(walkFolder),
  "glob.glob": asPlain((run, text) =>
    glob(run, anchorOf(text) || ".", partsOf(text.slice(anchorOf(text).length), separatorIn(run))),
  ),
  ...within<Model>("os.path", {
    join: onPath((run, text, call, ...others) =>
      fromPlain(run, joinWith(separatorIn(run), [text, ...others]), call),
    ),
    dirname: onStrings(folderOf),
    basename: onStrings(nameOf),
    splitext: onStrings((text) => [withoutSuffix(text), suffixOf(text)]),
    abspath: asPlain(absolute),
    realpath: asPlain(absolute),
    relpath: onPath((run, text, call, start = ".") => {
      const [whole, base] = [absolute(run, text), absolute(run, start)];
      return fromPlain(
        run,
        isInside(base, whole) ? partsBelow(base, whole).join(separatorIn(run)) || "." : undefined,
        call,
      );
    }),
    normpath: asPlain((run, text) => (isAbsolute(text) ? absolute(run, text) : text)),
    exists,
    isfile: isFile,
    isdir: isFolder,
  }),
  "dagster.file_relative_path": onStrings((file, relative) => join(folderOf(file), relative)),
};
