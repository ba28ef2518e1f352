import { expect, test } from "vitest";
import { expectAgreement, expectKnownSchema, filesIn } from "../analysis/agreement.ts";
import { project } from "../support/fixtures.ts";

test("Sling's replications are read from source as Dagster loads them", async () => {
  // Sling would otherwise download its program, which loading does not need.
  const env = { SLING_BINARY: "/bin/true", SLING_DISABLE_TELEMETRY: "true" };
  const ferry = project(filesIn("integrations/copies"), { environment: "libraries", env });
  const { assets, components } = await expectAgreement(ferry);

  expect(assets.filter(({ execution }) => execution === "materializable")).toHaveLength(7);
  const type = "dagster_sling.SlingReplicationCollectionComponent";
  expectKnownSchema(type, components!.find((each) => each.type === type)!.schema);
});
