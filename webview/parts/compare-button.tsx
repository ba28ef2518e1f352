import type { ReactNode } from "react";
import type { RunSpec } from "../../common/model/run.ts";
import { invoke } from "../extension-link/actions.ts";
import { Button } from "../toolkit.tsx";

export function CompareButton({ spec }: { spec: RunSpec }): ReactNode {
  return (
    <Button icon="diff" onPress={() => invoke("daglens.launchAndCompare", spec)}>
      Materialize and Compare
    </Button>
  );
}
