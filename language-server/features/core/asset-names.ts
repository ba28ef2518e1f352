/** The last part of an asset's key, which is what a function or a parameter is named after. */
import { keyParts, type AssetKey } from "../../../common/model/asset-key.ts";
import { isReserved } from "../../rules/definitions/names.ts";

export const lastPart = (key: AssetKey): string => keyParts(key).at(-1) ?? "";

/** Whether both Python and Dagster take it as the name of a function or a parameter. */
export const isUsableName = (name: string): boolean =>
  /^[A-Za-z_]\w*$/.test(name) && !isReserved(name);
