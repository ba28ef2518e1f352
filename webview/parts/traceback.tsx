/** An exception with its cause first: the message, then the user's own line, then the rest. */
import type { ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import {
  dbtErrorType,
  failuresOf,
  gistOf,
  userFrame,
  type Frame,
  type Place,
  type PythonError,
} from "../../common/model/python-error.ts";
import type { ThreadStack } from "../../common/model/run-event.ts";
import { openLine } from "../extension-link/actions.ts";
import { fileName } from "../plain/format.ts";
import { Link } from "./link.tsx";

export function Traceback({ error }: { error: PythonError }): ReactNode {
  return failuresOf(error).map((failure, position) => <Failure key={position} error={failure} />);
}

function Failure({ error }: { error: PythonError }): ReactNode {
  const own = userFrame(error);
  // dbt's own message begins with its gist.
  const gist = error.type !== dbtErrorType && gistOf(error);
  const chain = [error, ...error.causes];
  return (
    <div className="traceback">
      <pre className="traceback-message">
        {gist && `${gist}\n\n`}
        {messageOf(error)}
      </pre>
      {own && <FrameLine frame={own} />}
      {chain.flatMap(({ frames }) => frames).some((frame) => frame !== own) && (
        <details>
          <summary>Traceback</summary>
          {chain.map((exception, depth) => (
            <div key={depth}>
              {depth > 0 && <pre>Caused by {messageOf(exception)}</pre>}
              <Frames frames={exception.frames} />
            </div>
          ))}
        </details>
      )}
    </div>
  );
}

export function Stacks({ threads }: { threads: ThreadStack[] }): ReactNode {
  return threads.map(({ name, frames }, position) => (
    <div key={position} className="traceback">
      <span className="muted">In the thread {name}</span>
      <Frames frames={frames} />
    </div>
  ));
}

/** Deepest first, with those of libraries folded away. */
function Frames({ frames }: { frames: Frame[] }): ReactNode {
  return stretchesOf(frames.toReversed()).map((stretch, position) => {
    const lines = stretch.map((frame, each) => <FrameLine key={each} frame={frame} />);
    if (stretch[0]?.user) return lines;
    return (
      <details key={position}>
        <summary>{counted(stretch.length, "library frame")}</summary>
        {lines}
      </details>
    );
  });
}

export function FrameLine({ frame }: { frame: Place & Partial<Frame> }): ReactNode {
  return (
    <div className="traceback-frame">
      <Link
        title={[frame.file, frame.function].filter(Boolean).join(", in ")}
        onPress={() => openLine(frame.file, frame.line)}
      >
        {fileName(frame.file)}:{frame.line}
      </Link>
      <code>{frame.code}</code>
    </div>
  );
}

function messageOf({ type, message }: PythonError["causes"][number]): string {
  return [type, message.trim()].filter(Boolean).join(": ");
}

/** Cuts frames where they pass between the user's code and a library's. */
function stretchesOf(frames: Frame[]): Frame[][] {
  const stretches: Frame[][] = [];
  for (const frame of frames) {
    const last = stretches.at(-1);
    if (last?.[0]?.user === frame.user) last.push(frame);
    else stretches.push([frame]);
  }
  return stretches;
}
