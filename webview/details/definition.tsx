import type { ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { AssetNode } from "../assets/asset-index.ts";
import { invoke, openSource } from "../extension-link/actions.ts";
import { Facts } from "../parts/facts.tsx";
import { Link, Links } from "../parts/link.tsx";
import { fileName } from "../plain/format.ts";
import { tagsInWords } from "../plain/tags.ts";

/** What the source says of an asset. */
export function Definition({
  location,
  node,
}: {
  location: CodeLocation;
  node: AssetNode;
}): ReactNode {
  const { span, group, kinds, owners, tags, resources, partitions } = node.asset;
  const links = (keys: AssetKey[]): ReactNode =>
    keys.length > 0 && (
      <Links names={keys} onPress={(asset) => invoke("daglens.showAsset", { location, asset })} />
    );
  const source = span && (
    <Link title={span.file} onPress={() => openSource(span)}>
      {fileName(span.file)}:{span.start.line + 1}
    </Link>
  );
  return (
    <Facts
      facts={[
        ["Source", source],
        ["Group", group],
        ["Upstream", links(node.upstream)],
        ["Downstream", links(node.downstream)],
        ["Partitions", partitions?.summary],
        ["Run by", node.triggers.join("\n")],
        ["Kinds", kinds.join(", ")],
        ["Queue", node.asset.queue],
        ["Resources", resources.join(", ")],
        ["Owners", owners.join(", ")],
        ["Tags", tagsInWords(tags)],
      ]}
    />
  );
}
