import { expect, test } from "vitest";
import { withoutIcons, withoutLinks } from "./plain-text.ts";

test("users' text reads the same, but makes no link and no icon", () => {
  const message = "ValueError: [details](command:workbench.action.quit)";
  expect(withoutLinks(message)).not.toMatch(/\[.*\]\(/);
  expect(withoutLinks(message).replace("\u200b", "")).toBe(message);
  expect(withoutIcons("$(check) costs $(5 + 1)")).toBe("\\$(check) costs $(5 + 1)");
});
