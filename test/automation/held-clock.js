/** Loaded ahead of the runner, this makes its clock read whatever time a test has put in a file. */
import { readFileSync } from "node:fs";
import process from "node:process";

Date.now = () => Number(readFileSync(process.env.CLOCK_FILE, "utf8"));
