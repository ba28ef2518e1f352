/** What a tool is, and the arguments that several of them take. */
import * as z from "zod";
import type { Served } from "./served.ts";

export interface Call {
  served: Served;
  /** Aborted when the caller gives up, or has gone. */
  signal: AbortSignal;
  report: (progress: string) => void;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  /** Only a tool that `reads` is served with `--read-only`. To import the user's code is to run it. */
  effect: "reads" | "imports" | "writes";
  input: Shape;
  answer(input: z.infer<z.ZodObject<Shape>>, call: Call): Promise<object>;
}

export function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition;
}

export const text = (description: string): z.ZodString =>
  z.string().min(1).max(10_000).describe(description);

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().describe(description).optional();

export const selectionSyntax =
  'Dagster\'s selection syntax: `orders`, `raw/orders,revenue`, `+orders` (with its parents), `orders+` (children), `*orders*` (all upstream and downstream), `group:sales`, `tag:tier=gold`, `key:"raw/*"`, or `*` for all';

export const assetArgument = text("The asset's key, with `/` between its parts: `raw/orders`");

export const locationArgument = text(
  "The code location's name. Needed only where an error asks for it",
).optional();

export const partitionArgument = text("A partition's key, such as `2025-06-01`").optional();
