/** A `defs.yaml` against the project's own components. */
import { nearest } from "../../../common/model/nearest.ts";
import { componentAttributes } from "../../analysis/config/component-schema.ts";
import { field, shape } from "../../analysis/config/fields.ts";
import { configValueOf } from "../../analysis/config/values.ts";
import type { Component } from "../../analysis/dagster/model.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import type { ConfigSite } from "../config/site.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";

export function componentSites({ type, document, at }: Component): ConfigSite[] {
  const attributes = type.kind === "class" ? componentAttributes(type) : undefined;
  if (!attributes) return [];
  const schema = shape([field("attributes", shape(attributes))], true);
  return [{ type: schema, value: configValueOf(document), span: spanOf(at) }];
}

export function unknownComponent(sources: Sources, { absent }: Component): Finding[] {
  if (!absent) return [];
  const { owner, name, among, at } = absent;
  const meant = nearest(name, among);
  const message = `\`${owner}\` has no \`${name}\`.${didYouMean(meant)}`;
  return [finding("unknown-component", at, message, sources.rename(spanOf(at), name, meant))];
}
