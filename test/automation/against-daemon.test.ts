import { testAgainstDaemon } from "./against-daemon.ts";

testAgainstDaemon({});
