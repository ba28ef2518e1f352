/** Checks each document of a `defs.yaml`: its YAML, its keys and values, its type and its templates. */
import { distance } from "fastest-levenshtein";
import { cachedBy } from "../../../common/collections.ts";
import { readYamlTree, type YamlTree } from "../../../common/model/config/yaml-tree.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { baseName, isInside, partsBelow } from "../../../common/project/paths.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { documentSchema, knownRelease } from "../../analysis/components/known-schemas.ts";
import { attributesOf, libraryTypes } from "../../analysis/components/schemas.ts";
import type { Component, ComponentMistake } from "../../analysis/dagster/model.ts";
import { entryOf, stringOf } from "../../analysis/evaluator/read.ts";
import { installedDagster } from "../../analysis/installed.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { checkSite } from "../config/check-site.ts";
import { placesIn, type ConfigSite } from "../config/site.ts";
import { checkYamlSyntax, readableValue } from "../config/yaml-text.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { asValidated } from "./validated.ts";

export function checkComponents(
  workspace: Workspace,
  context: LocationContext,
): { findings: Finding[]; sites: ConfigSite[] } {
  const { analysis, sources } = context;
  const sites: ConfigSite[] = [];
  const findings = analysis.components.flatMap((component) => {
    const tree = treeOf(component);
    const unquoted = unquotedTemplates(context, tree);
    if (unquoted.length > 0) return unquoted;
    if (tree.fault) return checkYamlSyntax(tree);
    const attributes = attributesOf(analysis, component.type);
    const type = documentSchema(attributes?.type);
    const site = {
      type,
      value: asValidated(type, readableValue(tree)),
      span: spanOf(component.at),
    };
    sites.push(site);
    // Against the keys of another release, only a slip of the pen is sure to be a mistake.
    const isOtherRelease =
      baseName(component.at.source.file) === "component.yaml" ||
      (attributes?.isAssumed && !runsKnownRelease(workspace, analysis));
    const ofValues = checkSite(sources, site).filter(
      ({ rule, fix }) => !isOtherRelease || (rule === "unknown-config-field" && fix),
    );
    return [
      ...checkYamlSyntax(tree),
      ...ofValues,
      ...misspeltLibraryType(context, component),
      ...component.mistakes.map((mistake) => findingOf(context, mistake)),
    ];
  });
  return { findings, sites };
}

/** Blank lines stand for the documents before it, so that its lines keep their numbers. */
const treeOf = cachedBy(({ whole: { source, start, end } }: Component) =>
  readYamlTree(
    source.file,
    "\n".repeat(source.positionAt(start).line) + source.text.slice(start, end),
  ),
);

/** YAML takes `{{ x }}` for a mapping whose key is a mapping, or else fails on what follows it. */
function unquotedTemplates({ sources }: LocationContext, { value, fault }: YamlTree): Finding[] {
  const suspects = fault
    ? [fault.span]
    : placesIn(value).flatMap(({ key }) => (key?.kind === "mapping" && key.span) || []);
  return suspects.flatMap(({ file, start: { line } }): Finding[] => {
    const [, before, template] =
      /^(\s*(?:- +)*(?:[\w.-]+: +)?)(\{\{.*?)\s*(?: #.*)?$/.exec(sources.line(file, line)) ?? [];
    if (before === undefined || template === undefined) return [];
    const [start, end] = [before.length, before.length + template.length];
    const span = { file, start: { line, character: start }, end: { line, character: end } };
    const fix = {
      title: "Put the template in quotes",
      edits: [{ span, text: JSON.stringify(template) }],
    };
    return [
      {
        rule: "invalid-yaml",
        span,
        message: "A value that starts with `{{` needs quotes, or YAML takes it for a mapping.",
        fix,
      },
    ];
  });
}

function runsKnownRelease(workspace: Workspace, analysis: Analysis): boolean {
  return installedDagster(workspace, analysis)?.version.startsWith(`${knownRelease}.`) ?? true;
}

// A library has more types than are known here, and none of them is this close to another.
const maxSlips = 2;

function misspeltLibraryType(
  { analysis, sources }: LocationContext,
  { type, document, at }: Component,
): Finding[] {
  if (type.kind !== "external") return [];
  const meant = nearest(type.name, libraryTypes(analysis));
  if (meant === undefined || meant === type.name || distance(meant, type.name) > maxSlips)
    return [];
  const written = stringOf(entryOf(document, "type")) ?? type.name;
  const message = `There is no component \`${written}\`.${didYouMean(meant)}`;
  return [finding("unknown-component", at, message, sources.rename(spanOf(at), written, meant))];
}

function findingOf({ analysis, sources }: LocationContext, mistake: ComponentMistake): Finding {
  const { at } = mistake;
  if (mistake.is === "unclosed-tag")
    return finding("invalid-template", at, "This template opens a tag, and does not close it.");
  if (mistake.is === "absent-path") {
    const { root } = analysis.location;
    const { path, wanted } = mistake;
    const shown = isInside(root, path) ? partsBelow(root, path).join("/") || "." : path;
    return finding("missing-path", at, `There is no ${wanted} at \`${shown}\`.`);
  }
  const { name, among } = mistake;
  const meant = nearest(name, among);
  const fix = sources.rename(spanOf(at), name, meant);
  if (mistake.is === "absent-name")
    return finding(
      "unknown-component",
      at,
      `\`${mistake.owner}\` has no \`${name}\`.${didYouMean(meant)}`,
      fix,
    );
  return mistake.isRefused
    ? finding(
        "invalid-template",
        at,
        `Templates here have no \`${name}\`.${didYouMean(meant)}`,
        fix,
      )
    : finding(
        "blank-template-variable",
        at,
        `Templates here have no \`${name}\`, so it is left blank.${didYouMean(meant)}`,
        fix,
      );
}
