import * as z from "zod/mini";

declare const brand: unique symbol;

/** A string that cannot be passed where another kind of string is meant. */
export type Branded<Name extends string> = string & { readonly [brand]: Name };

export function branded<Value extends Branded<string>>(): z.ZodMiniType<Value> {
  return z.string() as z.ZodMiniType as z.ZodMiniType<Value>;
}
