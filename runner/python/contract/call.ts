/** The parts that the worker's calls are declared with. */
import * as z from "zod/mini";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { branded } from "../../../common/model/brand.ts";
import { JsonObject } from "../../../common/model/json.ts";
import type { StepKey } from "../../../common/model/run-event.ts";
import type { RunId } from "../../../common/model/run.ts";

/** A test holds `params` against Python's signatures, and each reply is held against `result`. */
export function call<Shape extends z.core.$ZodShape, Result>(
  params: Shape,
  result: z.ZodMiniType<Result>,
): { params: z.ZodMiniObject<Shape>; result: z.ZodMiniType<Result> } {
  return { params: z.object(params), result };
}

/** An object that only goes to Python, or that Python only passes on. */
export function objectOf<Value extends object>(): z.ZodMiniType<Value> {
  return JsonObject as z.ZodMiniType as z.ZodMiniType<Value>;
}

export const text = z.string();
export const texts = z.array(text);
export const textMap = z.record(text, text);
export const nothing = z.null();
export const run = branded<RunId>();
export const step = branded<StepKey>();
export const asset = branded<AssetKey>();
