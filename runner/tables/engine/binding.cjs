// Stands in for @duckdb/node-bindings in the bundle. `find-binding.ts` has loaded the real one.
module.exports = require("./find-binding.ts").binding;
