/** Which code may import which. docs/architecture.md gives the reasons. */

const rooms = {
  common: [],
  "language-server": ["common"],
  runner: ["common"],
  app: ["common", "language-server", "runner/client"],
  cli: ["common", "app"],
  extension: ["common", "app"],
  webview: ["common"],
};

/** Within a room, a part imports only from the layers before its own. */
const layers = {
  common: ["collections", "model", "project protocol"],
  "language-server": ["disk analysis spellings", "open migration", "rules", "features", "serve"],
  runner: [
    "client cache-file few-words fingerprint mismatch outcomes scheduler tidy-heap within",
    "python dbt",
    "store states",
    "status doctor",
    "provenance",
    "project server",
    "tables",
    "runs",
    "runner",
    "backfills compare corrections outdated remote webhooks",
    "automation",
    "simulation",
    "handlers",
    "main",
  ],
  app: [
    "connection locations python",
    "automation compare doctor graph impact launch preview runs secrets status",
    "language-server source",
    "code-keys",
  ],
  cli: [
    "address-space exit hints terminal",
    "flags refused",
    "locations runner",
    "runs",
    "automation check compare corrections doctor graph migrate partitions preview release remote serve",
    "impact",
    "mcp",
    "commands",
    "program",
    "main",
  ],
  extension: [
    "workbench",
    "analysis",
    "projects",
    "launch setup",
    "services",
    "agents debugger feedback webviews",
    "commands trees",
    "main",
  ],
  webview: [
    "extension-link globals plain styles toolkit",
    "parts",
    "assets automation compare launch preview run",
    "details graph lineage partitions simulation",
    "main",
  ],
};

const pathOf = (room, parts) => `^${room}/(${parts.join("|")})[/.]`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

const betweenRooms = Object.entries(rooms).map(([room, allowed]) =>
  forbid(
    `room-${room}`,
    { path: `^${room}/` },
    { path: `^(${Object.keys(rooms).join("|")})/`, pathNot: `^(${[room, ...allowed].join("|")})/` },
  ),
);

const withinRooms = Object.entries(layers).flatMap(([room, lines]) => {
  const ordered = lines.map((line) => line.split(" "));
  const upward = ordered.flatMap((parts, level) =>
    parts.map((part) =>
      forbid(
        `layer-${room}-${part}`,
        { path: pathOf(room, [part]) },
        { path: `^${room}/`, pathNot: pathOf(room, [part, ...ordered.slice(0, level).flat()]) },
      ),
    ),
  );
  return [
    ...upward,
    forbid(
      `part-with-no-layer-${room}`,
      { path: `^${room}/`, pathNot: pathOf(room, ordered.flat()) },
      {},
    ),
  ];
});

// Python's statements, expressions and values contain each other, and so the code for them does.
const evaluator = "^language-server/analysis/(evaluator/|dagster/(pipeline-)?model)";

export default {
  forbidden: [
    ...betweenRooms,
    ...withinRooms,
    forbid("circle", { pathNot: evaluator }, { circular: true }),
  ],
  options: {
    tsPreCompilationDeps: true,
    exclude: { path: "node_modules|\\.test\\.|/testing/" },
  },
};
