import { expect, test } from "vitest";
import { localFile, withShortPaths } from "./local-file.ts";

test.each([
  ["path", "data/a.csv", "/shop/data/a.csv"],
  ["output_path", "a.csv", "/shop/a.csv"],
  ["file", "/data/a.csv", "/data/a.csv"],
  ["file", "C:\\data\\a.csv", "C:\\data\\a.csv"],
  ["note", "a.csv", undefined],
  ["path", "s3://bucket/a.csv", undefined],
  ["path", "//server/a.csv", undefined],
])("%s: %s", (name, text, file) => expect(localFile("/shop", name, text)).toBe(file));

test("only paths inside the project are shortened", () => {
  expect(withShortPaths("/shop", "/shop/a.csv /shop2/b.csv /old/shop/c.csv")).toBe(
    "a.csv /shop2/b.csv /old/shop/c.csv",
  );
});
