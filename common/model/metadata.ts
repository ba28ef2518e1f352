/** Values that user code attaches to materializations, observations and checks. */
import * as z from "zod/mini";

export const Column = z.object({ name: z.string(), type: z.string() });
export type Column = z.infer<typeof Column>;

/** Cells are text, or null, so that every value arrives as Python printed it. */
export const Table = z.object({
  columns: z.array(Column),
  rows: z.array(z.array(z.nullable(z.string()))),
});
export type Table = z.infer<typeof Table>;

export const MetadataValue = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("number"), value: z.number() }),
  z.object({ kind: z.literal("bool"), value: z.boolean() }),
  /** Milliseconds since the epoch, like every time in the model. */
  z.object({ kind: z.literal("timestamp"), value: z.number() }),
  /** A path is absolute, if it is local. JSON comes formatted. */
  z.object({ kind: z.enum(["text", "markdown", "url", "path", "json"]), value: z.string() }),
  z.object({ kind: z.literal("table"), value: Table }),
]);
export type MetadataValue = z.infer<typeof MetadataValue>;

export const Metadata = z.record(z.string(), MetadataValue);
export type Metadata = z.infer<typeof Metadata>;
