import * as z from "zod/mini";

export type Json = string | number | boolean | null | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

/** Its contents are not looked at or copied, so that large numbers and odd keys stay as they are. */
export const JsonObject = z.custom<JsonObject>(
  (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value),
);
