// Stands in for @duckdb/node-bindings in the bundle. `find-binding.ts` has loaded the real one.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- its importer is CommonJS
module.exports = require("./find-binding.ts").binding;
