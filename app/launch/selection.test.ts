import { expect, test } from "vitest";
import { keys } from "../testing/graphs.ts";
import { selectionSlug } from "./selection.ts";

const slug = (...names: string[]) => selectionSlug({ kind: "assets", keys: keys(...names) });

test("a slug is readable, and does not depend on order", () => {
  expect(slug("shop/orders", "revenue")).toBe("revenue+shop.orders");
  expect(slug("revenue", "shop/orders")).toBe("revenue+shop.orders");
});

test("every selection gets one short folder name of its own", () => {
  const many = Array.from({ length: 200 }, (_, index) => `table_${index}`);
  const queries = ["..", "../..", "a+", "+a", "a b", "a_b", "a.b", "a/b", "*"];
  const slugs = [
    ...queries.map((query) => selectionSlug({ kind: "query", query })),
    slug(...many),
    slug(...many, "z"),
  ];
  expect(new Set(slugs).size).toBe(slugs.length);
  for (const name of slugs) expect(name).toMatch(/^[\w+][\w+.-]{0,99}$/);
});

test("a terminal's list of names has the folder of a click on those assets", () => {
  expect(selectionSlug({ kind: "query", query: "shop/orders, revenue" })).toBe(
    slug("revenue", "shop/orders"),
  );
});
