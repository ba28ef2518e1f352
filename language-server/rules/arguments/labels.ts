/** Owners, tags and kinds that Dagster refuses. */
import { given, itemsOf, namedEntries, stringsOf } from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { finding, type Finding } from "../core/finding.ts";

// The tags of jobs, ops and runs may hold anything.
const describesAsset =
  /^dagster\.((graph_|observable_source_)?asset|AssetSpec|AssetOut|SourceAsset)$/;
const describesOther =
  /^dagster\.(job|define_asset_job|sensor|schedule|(Sensor|Schedule)Definition|build_schedule_from_partitioned_job)$/;

const validOwner = /^(team:[^]+|[\w.%+-]+@[A-Za-z\d.-]+\.[A-Z|a-z]{2,7})$/;
const validTagKey = /^([\w.-]{1,63}\/|dagster\/kind\/)?[\w.-]{1,63}\n?$/;
const validTagValue = /^[\w.-]{0,63}\n?$/;
const tagLetters = "Use up to 63 letters, digits, underscores, hyphens and dots";

export function invalidLabels(call: Call): Finding[] {
  const isAsset = describesAsset.test(call.name);
  if (!isAsset && !describesOther.test(call.name)) return [];
  return [
    ...itemsOf(given(call, "owners")).flatMap(invalidOwner),
    ...(isAsset ? namedEntries(given(call, "tags")).flatMap(invalidTag) : []),
    ...(isAsset ? invalidKinds(call) : []),
  ];
}

const maxKinds = 10;

/** A kind is stored as a tag, with its name in the key. Only `@asset` checks that key. */
function invalidKinds(call: Call): Finding[] {
  const kinds = given(call, "kinds");
  if (kinds?.kind === "set" && stringsOf(kinds).length > maxKinds)
    return [finding("invalid-tag", kinds.at, `An asset can have at most ${maxKinds} kinds.`)];
  if (call.name !== "dagster.asset") return [];
  return itemsOf(kinds).flatMap((kind) =>
    kind.kind === "str" && !validTagKey.test(`dagster/kind/${kind.value}`)
      ? finding("invalid-tag", kind.at, `\`${kind.value}\` cannot be a kind. ${tagLetters}.`)
      : [],
  );
}

function invalidOwner(owner: Value): Finding[] {
  if (owner.kind !== "str" || validOwner.test(owner.value)) return [];
  const team = owner.value.replace(/^team:|@.*/, "") || "name";
  const message = `\`${owner.value}\` is not an owner. Write an email address, or a team as \`team:${team}\`.`;
  return [finding("invalid-owner", owner.at, message)];
}

function invalidTag({ name, key, value }: { name: string; key: Value; value: Value }): Finding[] {
  if (!validTagKey.test(name)) {
    const message = `\`${name}\` cannot be the key of an asset's tag. ${tagLetters}, after at most one prefix with a slash.`;
    return [finding("invalid-tag", key.at, message)];
  }
  if (value.kind === "str" && !validTagValue.test(value.value)) {
    const message = `\`${value.value}\` cannot be the value of an asset's tag. ${tagLetters}, or move it to \`metadata\`.`;
    return [finding("invalid-tag", value.at, message)];
  }
  return ["none", "bool", "int", "float", "list", "tuple", "set", "dict"].includes(value.kind)
    ? [finding("invalid-tag", key.at, `The value of the tag \`${name}\` has to be a string.`)]
    : [];
}
