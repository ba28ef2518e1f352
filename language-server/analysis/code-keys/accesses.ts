/** The files that each piece of Python reads, writes or names, as templates of their paths. */
import { addTo } from "../../../common/collections.ts";
import { encloses, textOf } from "../syntax/source.ts";
import type { CallNode, Expression } from "../syntax/tree.ts";
import { pathTo } from "../syntax/walk.ts";
import { idlePieces } from "./idle-code.ts";
import { accessId, isWrite, mentionsIn, mentionsInCommand, type Access } from "./mentions.ts";
import { isDagster, type Modules } from "./modules.ts";
import { isPauseDue } from "./pauses.ts";
import type { Piece } from "./pieces.ts";
import { anyText, filled, hasHoles, Templates, withoutHoles } from "./templates.ts";
import { lastNameOf } from "./uses.ts";

const readsFolder =
  /^(read_(csv|parquet|json|ndjson|ipc|delta)\w*|scan_\w+|dataset|FileSystemLoader|copytree|ParquetDataset|from_path|from_dir\w*|load_from_disk|\w*Directory(Loader|Reader))$/;
const reads =
  /^(read_(?!sql|gbq|database)\w+|load|loadtxt|genfromtxt|load_workbook|get_template|run_path|spec_from_file_location|exists|is_?file)$/;
const lists = /^(glob|iglob|rglob|iterdir|scandir|walk)$/;
const writes =
  /^(write_\w+|to_(csv|parquet|json|excel|pickle|feather|html|markdown|file|netcdf|hdf|xml)|save\w*|sink_\w+|dump|touch|unlink|urlretrieve|download\w*|ExcelWriter|\w*FileHandler|connect)$/;
const writesLast = /^(shutil\.(copy\w*|move)|os\.(rename|replace))$/;
const onReceiver = /^((read|write)_(text|bytes)|open|touch|unlink|exists|is_file)$/;
const runsCommand = /^(run|Popen|call|check_call|check_output|system|execute_shell_command)$/;
const sparkFormats = /^(csv|parquet|json|orc|text|load|save)$/;
const asksIfThere = /^(exists|is_?file)$/;
const stores = /IOManager|io_manager/;
const others = /^(open|ZipFile|listdir|copy\w*|move|rename|replace)$/;
const anyAccess = new RegExp(
  [readsFolder, reads, lists, writes, runsCommand, stores, others, sparkFormats]
    .map(({ source }) => source)
    .join("|"),
);
const touchesFiles = (name: string): boolean => anyAccess.test(name);
const none: ReadonlyMap<string, Access> = new Map();
const writingMode = /^[rbt]*[wax+][bt+]*([:|]\w*)?$/;
/** Follows a path that is opened in a mode which the caller gives. The mode comes after it. */
const modeMark = "\uE004";

// A function that calls itself with a longer path would never be done.
const maxAccesses = 2_000;

export class Accesses {
  readonly #modules: Modules;
  readonly #templates: Templates;
  /** A path that a resource only spells out is as likely written as read, so its settings are left out. */
  readonly #spelled: Templates;
  /** The functions that are only ever called by name, so that their callers fill in their holes. */
  readonly #callers = new Map<Piece, { piece: Piece; call: CallNode }[]>();
  /** Most pieces have none, and are not here. */
  readonly #found = new Map<Piece, Map<string, Access>>();
  readonly #handedOn = new Set<Piece>();

  constructor(modules: Modules, relative: (path: string) => string) {
    this.#modules = modules;
    this.#templates = new Templates(modules, relative, true);
    this.#spelled = new Templates(modules, relative);
  }

  /** Passes each path that depends on a parameter on to the function's callers. */
  *find(): Generator<void> {
    const pending: [Piece, Access][] = [];
    for (const piece of this.#modules.turns.keys()) {
      if (piece.kind === "import") continue;
      for (const {
        use,
        meaning: { ends },
      } of this.#modules.meaningsIn(piece))
        for (const { variable, rest } of ends)
          for (const binder of variable.binders) {
            if (use.call && rest.length === 0)
              addTo(this.#callers, binder, { piece, call: use.call });
            else if (!use.isGuess) this.#handedOn.add(binder);
          }
      for (const access of this.#search(piece).values())
        if (hasHoles(access.template)) pending.push([piece, access]);
      if (isPauseDue()) yield;
    }
    for (const [owner, { mode, template }] of pending) {
      const fn = owner.node;
      if (fn.kind !== "function") continue;
      for (const { piece, call } of this.#callers.get(owner) ?? []) {
        const known = this.#found.get(piece) ?? new Map<string, Access>();
        this.#found.set(piece, known);
        const valuesOf = (name: string): string[] =>
          this.#templates.argument(piece, call, owner, fn, name);
        for (const each of filled(template, valuesOf)) {
          const isRunaway = known.size > maxAccesses || each.length > 400;
          const access = { mode, template: isRunaway ? withoutHoles(each) : each };
          if (add(known, access) && hasHoles(access.template)) pending.push([piece, access]);
        }
      }
      if (isPauseDue()) yield;
    }
  }

  /** Those that are the same whatever it is called with. */
  fixed(piece: Piece): Access[] {
    if (this.#all(piece).size === 0) return [];
    // No caller has filled in what this one passes to other functions.
    const isApart = !this.#modules.turns.has(piece);
    return [...this.#all(piece).values()].flatMap(({ mode, template }) =>
      isApart || !hasHoles(template) ? settled(mode, withoutHoles(template)) : [],
    );
  }

  /** Those that depend on its arguments. */
  given(piece: Piece, valuesOf: (parameter: string) => string[] = () => [anyText]): Access[] {
    if (this.#all(piece).size === 0) return [];
    return [...this.#all(piece).values()].flatMap(({ mode, template }) =>
      hasHoles(template) ? filled(template, valuesOf).map((each) => settled(mode, each)) : [],
    );
  }

  /** All that a run may write. `isNamed` tells whether a function is named outside Python. */
  *written(isNamed: (name: string) => boolean): Generator<void, Access[]> {
    const found: Access[] = [];
    let idle: Set<Piece> | undefined;
    for (const piece of this.#found.keys()) {
      const isOpen = this.#handedOn.has(piece) || !this.#callers.has(piece);
      for (const access of [...this.fixed(piece), ...(isOpen ? this.given(piece) : [])]) {
        if (!isWrite(access)) continue;
        idle ??= yield* idlePieces(this.#modules, isNamed);
        if (!idle.has(piece)) found.push(access);
      }
      if (isPauseDue()) yield;
    }
    return found;
  }

  #all(piece: Piece): ReadonlyMap<string, Access> {
    return this.#found.get(piece) ?? (this.#modules.turns.has(piece) ? none : this.#search(piece));
  }

  #search(piece: Piece): ReadonlyMap<string, Access> {
    if (
      piece.texts.length === 0 &&
      !piece.calls.some(({ node }) => touchesFiles(lastNameOf(node.callee)))
    )
      return none;
    const found = new Map<string, Access>();
    const taken = new Set<Expression>();
    for (const { node } of piece.calls)
      for (const [mode, value, below = ""] of this.#pathsOf(piece, node)) {
        taken.add(value);
        const absent = mode === "write" && below === "" ? this.#absentAt(piece, node) : [];
        for (const template of this.#templates.of(piece, value))
          add(found, {
            mode: absent.includes(template) ? "create" : mode,
            template: template + below,
          });
      }
    for (const { node } of piece.calls) {
      if (!runsCommand.test(lastNameOf(node.callee))) continue;
      const command = node.args.find(({ name }) => !name || /^(args|command)$/.test(name.id));
      for (const access of mentionsInCommand(this.#templates.of(piece, command?.value)))
        add(found, access);
    }
    for (const text of piece.texts)
      if (!taken.has(text))
        for (const access of this.#spelled.of(piece, text).flatMap(mentionsIn)) add(found, access);
    if (found.size > 0) this.#found.set(piece, found);
    return found;
  }

  /** The paths that an `if` around the call has found not to exist. */
  #absentAt(piece: Piece, call: CallNode): string[] {
    if (!piece.calls.some(({ node }) => asksIfThere.test(lastNameOf(node.callee)))) return [];
    return pathTo([piece.node], call).flatMap((node) => {
      if (node.kind !== "if" || !node.body.some((each) => encloses(each, call))) return [];
      const { test } = node;
      const asked = test.kind === "unary" && test.operator === "not" ? test.operand : undefined;
      if (asked?.kind !== "call" || !asksIfThere.test(lastNameOf(asked))) return [];
      return this.#pathsOf(piece, asked).flatMap(([, path]) => this.#templates.of(piece, path));
    });
  }

  #pathsOf(piece: Piece, call: CallNode): [Access["mode"], Expression, string?][] {
    const { callee, args } = call;
    const name = callee.kind === "call" ? "" : lastNameOf(callee);
    const keyword = (pattern: RegExp): Expression | undefined =>
      args.find((each) => pattern.test(each.name?.id ?? ""))?.value;
    const stored = stores.test(name) ? keyword(/^(base_dir|base_path|database)$/) : undefined;
    if (stored)
      return [
        ["write", stored],
        ["write", stored, "/**"],
      ];
    if (!touchesFiles(name)) return [];
    const [, direction] =
      (sparkFormats.test(name) && /\.(read|write)\s*\./.exec(textOf(callee))) || [];
    const folder = direction && args[0]?.value;
    if (folder) return direction === "read" ? [["folder", folder]] : [["write", folder, "/**"]];
    const meaning = this.#modules.meaningOf(piece, callee);
    if (isDagster(meaning) || meaning?.ends.some(({ rest }) => rest.length === 0)) return [];
    const [external] = meaning?.externals ?? [];
    const receiver =
      callee.kind === "attribute" && !external && onReceiver.test(name) ? [callee.object] : [];
    const values = [
      ...receiver,
      ...args.flatMap((each) =>
        each.name && !/path|file|source|^(f|fp|where|database)$/.test(each.name.id)
          ? []
          : each.value,
      ),
    ];
    const [first, second] = values;
    if (lists.test(name)) return /^(ast|re)\./.test(external ?? "") ? [] : [["read", call]];
    if (!first) return [];
    if (name === "listdir") return [["read", first, "/*"]];
    if (name === "open" || name === "ZipFile") {
      const given = keyword(/^mode$/) ?? second;
      const modes = given ? this.#templates.of(piece, given) : ["r"];
      const known = modes.filter((mode) => !mode.includes(anyText));
      const guess = piece.calls.some(({ node }) =>
        /^(write|dump|to_)/.test(lastNameOf(node.callee)),
      );
      return (known.length > 0 ? known : [guess || piece.kind === "io-manager" ? "w" : "r"]).map(
        (mode) =>
          hasHoles(mode) ? ["read", first, modeMark + mode] : [accessOf(mode) ?? "read", first],
      );
    }
    if (writesLast.test(external ?? ""))
      return second
        ? [
            ["folder", first],
            ["write", second],
          ]
        : [];
    // Most are given a value and an open file.
    if (name === "dump" && !external?.startsWith("joblib.")) return [];
    if (name === "touch" && receiver.length > 0) return [["create", first]];
    if (writes.test(name))
      return (receiver.length > 0 ? receiver : values).map((each) => ["write", each]);
    if (readsFolder.test(name)) return [["folder", first]];
    // These are given an open file.
    if (!reads.test(name) || /^(json|yaml|toml\w*|pickle)\./.test(external ?? "")) return [];
    return [["read", name === "spec_from_file_location" && second ? second : first]];
  }
}

function accessOf(opening: string): Access["mode"] | undefined {
  if (!writingMode.test(opening)) return undefined;
  return /^[bt]*x/.test(opening) ? "create" : "write";
}

function settled(mode: Access["mode"], text: string): Access {
  const [template = "", opening = ""] = text.split(modeMark);
  return { mode: accessOf(opening) ?? mode, template };
}

function add(accesses: Map<string, Access>, access: Access): boolean {
  return accesses.size < accesses.set(accessId(access), access).size;
}
