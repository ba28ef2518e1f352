/** Records a project of records.json anew: `daglens graph --loaded --json | node record.ts NAME`. */
import { readFileSync, writeFileSync } from "node:fs";
import { factsOf, hashOf, kinds, readRecords, recordsFile } from "./records.ts";

const records = readRecords();
const facts = factsOf(readFileSync(0, "utf8"));
const hashes = kinds.map((kind) => [kind, facts[kind].map(hashOf).sort().join(" ")]);
records[process.argv[2]].loaded = Object.fromEntries(hashes);
writeFileSync(recordsFile, `${JSON.stringify(records, null, 2)}\n`);
