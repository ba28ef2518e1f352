/** The npm package with DuckDB's binding for a platform, as `binaryPlatform` names it. */
export function bindingPackage(platform: string): string {
  return `@duckdb/node-bindings-${platform.replace(/^linuxmusl-(.*)/, "linux-$1-musl")}`;
}
