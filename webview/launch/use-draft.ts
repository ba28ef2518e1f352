/** What a form holds, as the code, the partition and the requests for it change. */
import { useState } from "react";
import type { JsonObject } from "../../common/model/json.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { LaunchForm } from "../../common/protocol/runner.ts";
import { tagsInWords } from "../plain/tags.ts";
import { draftOf, isUnreadable, rebasedDraft, type Draft } from "./draft.ts";
import { refitted, type Stray } from "./refit.ts";

interface Contents {
  draft: Draft;
  tags: string;
  strays: Stray[];
  /** Whether anything has been typed that has not been launched. */
  isTouched: boolean;
  /** A request has brought other config or tags, which would have replaced what was typed. */
  isOffered: boolean;
}

export function useDraft(
  spec: RunSpec,
  { schema, defaults, remembered }: LaunchForm & { remembered?: JsonObject },
): Contents & { change: (change: Partial<Contents>) => void; takeRequest: () => void } {
  const requested = (revision: number): Contents => ({
    ...refitted(draftOf(spec.config ?? remembered ?? defaults, revision), [], schema),
    tags: tagsInWords(spec.tags ?? {}),
    isTouched: false,
    isOffered: false,
  });
  const [contents, setContents] = useState(() => requested(0));
  const [seen, setSeen] = useState({ spec, schema, defaults });
  const { draft, strays, isTouched } = contents;
  const change = (part: Partial<Contents>): void => setContents((old) => ({ ...old, ...part }));
  const takeRequest = (): void => setContents(requested(draft.revision + 1));

  const moved = rebasedDraft(draft, seen.defaults, defaults);
  if (seen.spec !== spec) {
    setSeen({ ...seen, spec });
    const differs =
      (!!spec.config && JSON.stringify(spec.config) !== JSON.stringify(draft.config)) ||
      (!!spec.tags && tagsInWords(spec.tags) !== contents.tags);
    if (differs && !isTouched) takeRequest();
    else change({ isOffered: differs });
  } else if (moved) {
    setSeen({ ...seen, defaults });
    change({ draft: moved });
  } else if (seen.schema !== schema && !isUnreadable(draft)) {
    setSeen({ ...seen, schema });
    change(refitted(draft, strays, schema, seen.schema));
  }
  return { ...contents, change, takeRequest };
}
