/** Places in source files. Lines and characters count from zero, in UTF-16 units, as in LSP. */
import * as z from "zod/mini";

export const Position = z.object({ line: z.number(), character: z.number() });
export type Position = z.infer<typeof Position>;

/** `file` is an absolute path, and `end` is exclusive. */
export const Span = z.object({ file: z.string(), start: Position, end: Position });
export type Span = z.infer<typeof Span>;
