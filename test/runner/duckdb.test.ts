import { testDuckDb } from "./duckdb.ts";

testDuckDb();
