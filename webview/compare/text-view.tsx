import type { ReactNode } from "react";
import { visibleLines } from "../../common/model/cell-text.ts";
import { describeValue, lineSigns } from "../../common/model/comparison-words.ts";
import type { ValueDifference } from "../../common/model/comparison.ts";
import { counted } from "../../common/model/counted.ts";

export function TextView({ text }: { text: ValueDifference & { kind: "text" } }): ReactNode {
  return (
    <>
      <section className="comparison-summary">
        <h2 role="status">{describeValue(text)}</h2>
      </section>
      <div className="scroller text-difference" tabIndex={0} role="region" aria-label="Lines">
        {text.lines.map(({ kind, text }, at) => (
          <pre key={at} data-change={kind}>
            {lineSigns[kind]} {visibleLines(text)}
          </pre>
        ))}
        {text.omitted > 0 && <p className="muted">And {counted(text.omitted, "more line")}.</p>}
      </div>
    </>
  );
}
