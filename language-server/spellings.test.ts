import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fromEditor, setOpenFolders, toEditor } from "./spellings.ts";

test.each(["link", "link/"])("a folder opened as %s is known by its real path", (opened) => {
  const top = realpathSync.native(mkdtempSync(join(tmpdir(), "daglens-")));
  onTestFinished(() => {
    setOpenFolders([]);
    rmSync(top, { recursive: true });
  });
  mkdirSync(join(top, "real"));
  symlinkSync(join(top, "real"), join(top, "link"), "junction");
  setOpenFolders([join(top, opened)]);

  const [editors, real] = [join(top, "link", "a", "b.py"), join(top, "real", "a", "b.py")];
  expect([fromEditor(editors), toEditor(real)]).toEqual([real, editors]);
  expect(fromEditor(join(top, "linked.py"))).toBe(join(top, "linked.py"));
});

test("a drive has a capital letter", () => {
  expect(fromEditor("c:\\shop\\definitions.py")).toBe("C:\\shop\\definitions.py");
});
