/**
 * Renders dbt's Jinja as `dbt parse` does, to hear its calls of `ref`, `source` and `config`.
 * What needs dbt itself or a warehouse gives `unread`, and the outcome says if that may have mattered.
 */
import { isMapping, isTemplate, isUnread, unread } from "../jinja/engine.ts";
import type { Callable, Data, Given, Mapping, RenderJinja, Scope } from "../jinja/engine.ts";
import { freeNamesIn, jinjaWords, namesIn, tagsOf, type Tag } from "../jinja/tags.ts";
import { mappingIn, textIn } from "./data.ts";
import { dbtCalls, type Macro, type Macros } from "./macros.ts";
import { mayConfigure, mayRefer } from "./unrendered.ts";

export interface Setting {
  renderJinja: RenderJinja;
  variable(name: string): string | undefined;
  /** Empty if the profile was not found. */
  target: Mapping;
  var(name: string, inPackage: string): Data | undefined;
  macros: Macros;
  /** Not yet set while the files that set the project up are rendered. */
  projectName?: string;
}

export interface DbtCall {
  name: string;
  args: Data[];
  keywords: Mapping;
}

export interface Outcome {
  value: Data;
  /** Whether it failed, or took a turn that depends on something unread. */
  isDoubtful: boolean;
}

// Each macro has the engine's budget to itself, so their number and depth need limits too.
const maxMacroCalls = 400;
const maxMacroDepth = 12;

const unreadGlobals = new Set(
  `dbt_metadata_envs dbt_version flags graph invocation_args_dict invocation_id modules
  run_started_at selected_resources`.split(/\s+/),
);
// Their macros take relations as arguments, and name none themselves.
const selfContained = new Set(
  `adapter api audit_helper codegen dbt dbt_date dbt_expectations dbt_external_tables dbt_utils
  exceptions modules run_started_at`.split(/\s+/),
);

/** The rendering of one model or one YAML value, with the macros that it calls. */
export class Rendering {
  readonly calls: DbtCall[] = [];
  /** Why there may be more calls than these. */
  gap: string | undefined;
  readonly #setting: Setting;
  readonly #nodeName: string;
  #macroCalls = 0;
  #depth = 0;

  constructor(setting: Setting, nodeName = unread) {
    this.#setting = setting;
    this.#nodeName = nodeName;
  }

  render(template: string, inPackage: string, locals: Scope = {}): Outcome & { failed: boolean } {
    const tags = tagsOf(template);
    const doubts = new Set<string>();
    const scope = { ...this.#scopeOf(tags, inPackage, doubts), ...locals };
    const rendered = this.#setting.renderJinja(template, scope);
    if ("error" in rendered) return { value: unread, isDoubtful: true, failed: true };
    const isSteered = (tag: Tag): boolean =>
      (tag.keyword !== undefined || /\b(if|and|or|not|in|is)\b|[=!]=|[<>]/.test(tag.code)) &&
      namesIn(tag).some(({ name }) => doubts.has(name));
    return { ...rendered, isDoubtful: doubts.size > 0 && tags.some(isSteered), failed: false };
  }

  /** A text of a YAML file. */
  valueOf(text: string, inPackage: string): Data {
    if (!isTemplate(text)) return text;
    const { value, isDoubtful } = this.render(text, inPackage);
    return isDoubtful ? unread : value;
  }

  callMacro(macro: Macro, args: Data[], keywords: Mapping = {}): Data {
    const before = this.calls.length;
    let outcome: Outcome = { value: unread, isDoubtful: true };
    if (this.#macroCalls++ < maxMacroCalls && this.#depth < maxMacroDepth) {
      this.#depth++;
      outcome = this.#runMacro(macro, args, keywords);
      this.#depth--;
    }
    if (!outcome.isDoubtful) return outcome.value;
    this.calls.length = before;
    this.passOver(
      this.#setting.macros.dbtTagsOf(macro),
      `only dbt can run the macro ${macro.name}`,
    );
    return unread;
  }

  /** For tags that may or may not have run. */
  passOver(tags: Tag[], reason: string): void {
    if (tags.some(mayRefer)) this.gap ??= reason;
    this.calls.push(
      ...tags.map((tag) => ({ name: "config", args: [], keywords: mayConfigure(tag) })),
    );
  }

  #runMacro({ name, text, package: home }: Macro, args: Data[], keywords: Mapping): Outcome {
    // The engine knows no `return`, so the macro runs on, and what it does afterwards is dropped.
    let returned: { value: Data; calls: number } | undefined;
    const locals: Scope = {
      _args: args,
      _keywords: keywords,
      return: ([value = null]) => {
        returned ??= { value, calls: this.calls.length };
        return "";
      },
    };
    const outcome = this.render(`${text}{{ ${name}(*_args, **_keywords) }}`, home, locals);
    if (!returned) return outcome;
    this.calls.length = returned.calls;
    return { value: returned.value, isDoubtful: outcome.isDoubtful };
  }

  /** Only what the tags name. `doubts` collects the names that give something unread. */
  #scopeOf(tags: Tag[], inPackage: string, doubts: Set<string>): Scope {
    const scope: Scope = {};
    const watched =
      (name: string, callable: Callable): Callable =>
      (args, keywords) => {
        const result = callable(args, keywords);
        if (typeof result === "function") return watched(name, result);
        if (isUnread(result as Data)) doubts.add(name);
        return result;
      };
    for (const { name, member, isCalled } of tags.flatMap(namesIn)) {
      if (jinjaWords.has(name)) continue;
      const constant = this.#constant(name, tags);
      if (constant !== undefined) {
        // An attribute that is not known must not read as one that is not there.
        const known = mappingIn(constant);
        const isPart = member !== undefined && !isCalled;
        const hasParts = isMapping(constant) || constant === unread;
        const part = isPart ? (known[member] ?? unread) : unread;
        if (hasParts && isPart) {
          const before = isMapping(scope[name] as Data) ? (scope[name] as Scope) : known;
          scope[name] = { ...before, [member]: part };
        } else scope[name] ??= constant;
        if (hasParts && isUnread(part)) doubts.add(name);
      } else if (dbtCalls.has(name)) scope[name] = this.#recorder(name);
      else if (isCalled) {
        const callable = watched(name, this.#callable(inPackage, name, member));
        scope[name] = member ? { ...(scope[name] as Scope), [member]: callable } : callable;
      }
    }
    return scope;
  }

  #constant(name: string, tags: Tag[]): Data | undefined {
    const own = this.#nodeName;
    if (name === "target") return this.#setting.target;
    if (name === "project_name") return this.#setting.projectName;
    if (name === "schema" || name === "database") return isGlobal(name, tags) ? unread : undefined;
    if (name === "execute") return false;
    if (name === "model") return { name: own };
    if (name === "this") return { name: own, identifier: own, schema: unread, database: unread };
    return unreadGlobals.has(name) ? unread : undefined;
  }

  #recorder(name: string): Callable {
    return (args, keywords) => {
      this.calls.push({ name, args, keywords });
      return name === "config" ? "" : unread;
    };
  }

  #callable(inPackage: string, name: string, member: string | undefined): Callable {
    const { macros } = this.#setting;
    const calling =
      (macro: Macro | undefined): Callable =>
      (args, keywords) =>
        macro ? this.callMacro(macro, args, keywords) : unread;
    const macro = macros.find(inPackage, name, member);
    if (macro) return calling(macro);
    if (name === "adapter" && member === "dispatch")
      return ([wanted]): Given => calling(macros.dispatched(inPackage, textIn(wanted) ?? ""));
    if (member === undefined) return this.#dbtFunction(inPackage, name);
    return () => {
      if (
        !selfContained.has(name) &&
        !/^(spark|trino|athena|tsql)_utils$/.test(name) &&
        !macros.hasPackage(name)
      )
        this.gap ??= `the dbt package ${name} is not installed`;
      return unread;
    };
  }

  #dbtFunction(inPackage: string, name: string): Callable {
    const setting = this.#setting;
    switch (name) {
      case "is_incremental":
        return () => false;
      case "log":
      case "print":
        return () => "";
      case "env_var":
        return ([variable, fallback], keywords) =>
          setting.variable(textIn(variable) ?? "") ?? fallback ?? keywords.default ?? unread;
      case "var":
        return ([variable, fallback], keywords) => {
          const value = setting.var(textIn(variable) ?? "", inPackage);
          // dbt_project.yml needs it from some `--vars`, where a model takes it for `None`.
          const missing = setting.projectName === undefined && fallback !== null ? unread : null;
          if (value === undefined) return fallback ?? keywords.default ?? missing;
          if (typeof value !== "string" || !isTemplate(value)) return value;
          if (this.#depth >= maxMacroDepth || this.#macroCalls++ >= maxMacroCalls) return unread;
          this.#depth++;
          const { value: rendered, isDoubtful } = this.render(value, inPackage);
          this.#depth--;
          if (isDoubtful && /\b(ref|source)\s*\(/.test(value))
            this.gap ??= "only dbt can work out a variable that it uses";
          return isDoubtful ? unread : rendered;
        };
      case "generate_schema_name_for_env":
        return ([custom]) => {
          const { name: target = unread, schema = unread } = setting.target;
          return target === unread ? unread : target === "prod" && custom ? custom : schema;
        };
      default: {
        const part = /^default__generate_(database|schema|alias)_name$/.exec(name)?.[1];
        return ([custom = null, node]) =>
          part ? usualName(setting, part, custom, mappingIn(node)) : unread;
      }
    }
  }
}

/** Whether it is read, and is no parameter or variable of the template's own. */
function isGlobal(name: string, tags: Tag[]): boolean {
  const isParameter = (tag: Tag): boolean =>
    tag.keyword === "macro" && namesIn(tag).some((each) => each.name === name);
  return freeNamesIn(tags).has(name) && !tags.some(isParameter);
}

/** What dbt's own macros make of a node's database, schema or alias. */
export function usualName({ target }: Setting, part: string, custom: Data, node: Mapping): string {
  const asked = textIn(custom)?.trim();
  if (part === "database") return asked ?? textIn(target.database) ?? unread;
  if (part === "schema") return [textIn(target.schema) ?? unread, asked].filter(Boolean).join("_");
  const version = textIn(node.version)?.replaceAll(".", "_");
  return asked ?? [textIn(node.name) ?? unread, version].filter(Boolean).join("_v");
}
