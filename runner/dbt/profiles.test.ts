import { expect, test } from "vitest";
import { namesByVariable } from "./profiles.ts";

test.for([
  [`schema: "{{ env_var('SCHEMA') }}"`, "", true],
  [`path: "{{ env_var('FILE', 'data/shop.duckdb') }}"`, "", true],
  [`path: "{{ env_var('HOME') }}/shop.duckdb"`, "", false],
  [`user: "{{ env_var('USER') }}"`, "{{ target.name }}", false],
  [`user: "{{ env_var('USER') }}"`, "{{ target['user'] }}", true],
] as const)("with %s and %j, a variable reaches the manifest: %s", ([setting, model, reaches]) => {
  expect(namesByVariable(`shop: {outputs: {dev: {${setting}}}}`, [model])).toBe(reaches);
});
