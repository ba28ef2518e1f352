/** Files in `path` metadata, as people and programs save them. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { sharedProject } from "../support/fixtures.ts";
import { anyValue, byColumn, tryPreview } from "./values.ts";

const project = sharedProject(anyValue(""));

async function name(file: string) {
  if (project.read("path.txt") === file) return;
  project.write({ "path.txt": file });
  await project.run("file");
}

async function trySaved(file: string, content: string | Buffer) {
  await name(file);
  writeFileSync(join(project.root, file), content);
  return tryPreview(project, "file");
}

const csv = "it's [a]*.csv";
const columnsOf = async (content: string | Buffer, file = csv) =>
  byColumn(valueOf(await trySaved(file, content)));

const plain = 'città,n\n"a,;\n""b""",1\n€,2\n';
test.for<[string, string | Buffer]>([
  ["as it is", plain],
  ["with a BOM", `\ufeff${plain}`],
  ["with a BOM before a quote", `\ufeff${plain.replace("città", '"città"')}`],
  ["with semicolons and CRLF", 'città;n\r\n"a,;\n""b""";1\r\n€;2\r\n'],
  ["with mixed line ends and blank lines", '\ncittà,n\r\n"a,;\n""b""",1\n\n€,2\r\n\r\n'],
  ["with Excel's hint", 'sep=|\ncittà|n\n"a,;\n""b"""|1\n€|2'],
  ["in Windows-1252", Buffer.from(plain.replace("€", "\x80"), "latin1")],
  ["in UTF-16", Buffer.from(`\ufeff${plain}`, "utf16le")],
])("a CSV file is read %s", async ([, content]) => {
  expect(await columnsOf(content)).toEqual([
    ["città", "VARCHAR", 'a,;\n"b"', "€"],
    ["n", "BIGINT", "1", "2"],
  ]);
});

test("no field of a ragged row is lost, and no row of a single column", async () => {
  const columns = await columnsOf(`a,a\n1\n2,"",${"x,".repeat(11)}last\n`);
  expect(columns).toHaveLength(14);
  expect([columns[0], columns[1], columns[13]]).toEqual([
    ["a", "BIGINT", "1", "2"],
    ["a", "VARCHAR", null, ""],
    ["", "VARCHAR", null, "last"],
  ]);
  expect(await columnsOf("a\n1\n\n3\n")).toEqual([["a", "BIGINT", "1", null, "3"]]);
  expect(await columnsOf("a,b\n")).toEqual([
    ["a", "VARCHAR"],
    ["b", "VARCHAR"],
  ]);
  expect(await columnsOf("")).toEqual([]);
});

test("a column gets a type only if that changes none of its values", async () => {
  const columns = [
    ["zip", "VARCHAR", "00123", "12"],
    ["id", "DECIMAL(38,0)", "12345678901234567890123", "1"],
    ["float", "DOUBLE", "0.30000000000000004", "NaN"],
    ["money", "DECIMAL(38,2)", "823456789012345.01", "0.25"],
    ["answer", "VARCHAR", "yes", "no"],
    ["day", "DATE", "2024-02-29", null],
    ["unclear", "VARCHAR", "01/02/2024", "03/04/2024"],
  ];
  const lines = [0, 2, 3].map((line) => columns.map((column) => column[line]).join());
  expect(await columnsOf(lines.join("\n"))).toEqual(columns);
  const late = valueOf(await trySaved(csv, `a,b,c,d\n${"1,1,,\n".repeat(3000)}1.5,01,True,\n`));
  expect(late.copy.columns.map(({ type }) => type)).toEqual([
    "DOUBLE",
    "VARCHAR",
    "BOOLEAN",
    "VARCHAR",
  ]);
});

test("a quote that is never closed is refused, and does not swallow rows", async () => {
  expect(await trySaved(csv, 'a,b\n1,"x\n2,y\n3,z\n')).toMatchObject({
    problem: { code: "table-unreadable" },
  });
});

test("JSON is read as a document or by lines, with its numbers exact", async () => {
  const lines = '\ufeff{"n": 123456789012345678901, "x": 0.12345678901234567891}\r\n\r\n{"n": 1}';
  expect(await columnsOf(gzipSync(lines), "rows.jsonl.gz")).toEqual([
    ["n", "int", "123456789012345678901", "1"],
    ["x", "Decimal", "0.12345678901234567891", null],
  ]);
  expect(await columnsOf('{"a": {"0": 1, "1": 2}}', "one.json")).toEqual([["a", "int", "1", "2"]]);
  expect(valueOf(await trySaved("one.json", '{"a": {"2024": 1}}')).text).toBe("{'a': {'2024': 1}}");
  expect(valueOf(await trySaved("one.json", '{"a": 1}')).text).toBe("{'a': 1}");
  expect(await trySaved("one.json", '{"a": ')).toMatchObject({
    problem: { facts: { cause: expect.stringContaining("line 1 column 7") } },
  });
});

test("a Parquet file keeps its names, and a broken one is named", async () => {
  const file = "part-[0]?.parquet";
  expect(await trySaved(file, "not Parquet at all")).toMatchObject({
    problem: { code: "table-unreadable", facts: { source: join(project.root, file) } },
  });
  await project.script(
    `import sys, pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table([[{"k": [1]}], [7], [8], [9]], ["s", "file_row_number", "a", "A"]), sys.argv[1])`,
    file,
  );
  expect(byColumn(valueOf(await tryPreview(project, "file")))).toEqual([
    ["s", "STRUCT(k BIGINT[])", "{'k': [1]}"],
    ["file_row_number", "BIGINT", "7"],
    ["a", "BIGINT", "8"],
    ["A", "BIGINT", "9"],
  ]);
});

test("a folder of Parquet files is one table, unless it is a Delta table", async () => {
  await name("by_zip");
  await project.script(
    `import pyarrow as pa, pyarrow.parquet as pq
pq.write_to_dataset(pa.table({"n": [1, 2, 3], "zip": ["00123", "a b", None]}), "by_zip", ["zip"])
open("by_zip/_SUCCESS", "w")`,
  );
  const { rows } = valueOf(await tryPreview(project, "file"));
  expect(rows.sort()).toEqual([
    ["1", "00123"],
    ["2", "a b"],
    ["3", null],
  ]);
  project.write({ "by_zip/_delta_log/0.json": "" });
  expect(await tryPreview(project, "file")).toMatchObject({ ok: false });
});
