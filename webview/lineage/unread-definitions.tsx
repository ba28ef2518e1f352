import type { ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Opaque } from "../../common/model/graph.ts";
import { LoadButton } from "../assets/location.tsx";
import { openSource } from "../extension-link/actions.ts";
import { Link } from "../parts/link.tsx";
import { Quoted } from "../parts/quoted.tsx";

/** What only Dagster can tell, such as a component's assets, with one way to fill it all in. */
export function UnreadDefinitions(props: {
  location: CodeLocation;
  unknown: Opaque[];
  canRun: boolean;
}): ReactNode {
  const { location, unknown } = props;
  if (unknown.length === 0) return null;
  return (
    <section className="lineage-unread" aria-label="Not read from source">
      <h2>Not read from source</h2>
      {props.canRun && <LoadButton location={location} />}
      {unknown.map(({ label, reason, span }, position) => (
        <p key={position} className="lineage-detail">
          <Link onPress={() => openSource(span)}>{label}</Link>: <Quoted text={reason} />
        </p>
      ))}
    </section>
  );
}
