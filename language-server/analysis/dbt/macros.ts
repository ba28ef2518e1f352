/** The macros of a dbt project and of its packages. */
import { cachedBy } from "../../../common/collections.ts";
import { blocksOf, namesIn, tagsOf, type Tag } from "../jinja/tags.ts";
import type { Source } from "../syntax/source.ts";

export interface Macro {
  name: string;
  package: string;
  /** From `{% macro` to `endmacro %}`. */
  text: string;
}

export class Macros {
  readonly #root: string;
  readonly #adapter: string | undefined;
  readonly #byPackage = new Map<string, Map<string, Macro>>();

  constructor(root: string, files: { package: string; sources: Source[] }[], adapter?: string) {
    this.#adapter = adapter;
    this.#root = root;
    for (const { package: name, sources } of files) {
      const macros = sources.flatMap(macrosIn).map((each) => ({ ...each, package: name }));
      this.#byPackage.set(name, new Map(macros.map((macro) => [macro.name, macro])));
    }
  }

  hasPackage(name: string): boolean {
    return this.#byPackage.has(name);
  }

  /** What `name`, or `name.member`, means in the code of a package. */
  find(from: string, name: string, member?: string): Macro | undefined {
    if (member !== undefined) return this.#byPackage.get(name)?.get(member);
    return this.#byPackage.get(from)?.get(name) ?? this.#byPackage.get(this.#root)?.get(name);
  }

  /** What `adapter.dispatch` picks. */
  dispatched(from: string, name: string): Macro | undefined {
    return (
      this.find(from, `${this.#adapter ?? "default"}__${name}`) ??
      this.find(from, `default__${name}`)
    );
  }

  all(): Macro[] {
    return [...this.#byPackage.values()].flatMap((macros) => [...macros.values()]);
  }

  /** The tags with `ref`, `source` or `config` that a call of it may come to. */
  readonly dbtTagsOf = cachedBy((first: Macro): Tag[] => {
    const reached = new Set([first]);
    for (const macro of reached) {
      const dispatched = [...macro.text.matchAll(/dispatch\(\s*["'](\w+)/g)];
      const callees = [
        ...callsIn(macro).map(({ name, member }) => this.find(macro.package, name, member)),
        ...dispatched.map(([, name = ""]) => this.dispatched(macro.package, name)),
      ];
      for (const callee of callees) if (callee) reached.add(callee);
    }
    return [...reached]
      .flatMap(callsIn)
      .flatMap(({ name, member, tag }) => (dbtCalls.has(member ?? name) ? tag : []));
  });
}

export const dbtCalls = new Set(["ref", "source", "config"]);

const callsIn = cachedBy(({ text }: Macro) =>
  tagsOf(text)
    .flatMap((tag) => namesIn(tag).map((each) => ({ ...each, tag })))
    .filter(({ isCalled }) => isCalled),
);

const macrosIn = cachedBy(({ text }: Source) =>
  blocksOf(text, "macro").map(({ name, opening, closing }) => ({
    name,
    text: text.slice(opening.start, closing.end),
  })),
);
