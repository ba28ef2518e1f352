/** Windows builds of Node and Python, with Dagster, in a Wine prefix under .tools. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run, tools } from "./checkout.ts";
import { installFromConda } from "./conda.ts";
import {
  environmentFiles,
  installEnvironment,
  installTestEnvironment,
  testPython,
} from "./python.ts";
import { installSystemPackages, onPath } from "./system-packages.ts";

const prefix = join(tools, "wine");
const drive = join(prefix, "drive_c");
const linker = "x86_64-w64-mingw32-ld";

/**
 * Without the overrides, Wine would offer to download .NET and a browser, and use its own C library.
 * That one reads no further in a file that grows, so Dagster Pipes would hear nothing.
 */
export const wineVariables = {
  WINEPREFIX: prefix,
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml=;ucrtbase=n,b",
};

/** As Windows programs name them. */
export const windowsPrograms = {
  node: "C:\\conda\\node.exe",
  conda: "C:\\conda",
  venv: "C:\\venv",
};

export function installWine(): void {
  const packages = { wine: "wine", wine64: "wine", "binutils-mingw-w64-x86-64": linker };
  const missing = Object.entries(packages).filter(([, program]) => !onPath(program));
  if (missing.length > 0)
    installSystemPackages(
      "The Windows tests",
      missing.map(([name]) => name),
    );
  if (!onPath("micromamba")) throw new Error("The Windows tests need micromamba on PATH.");

  if (!existsSync(join(drive, "venv"))) {
    console.log("Installing Node and Python for Windows into .tools/wine");
    mkdirSync(prefix, { recursive: true });
    wine("winecfg", "-v", "win10");
    addRandomNumbers();
    installFromConda(join(drive, "conda"), "--platform", "win-64", "python=3.11", "nodejs=22");
    wine(
      `${windowsPrograms.conda}\\python.exe`,
      "-m",
      "venv",
      "--without-pip",
      windowsPrograms.venv,
    );
    // Conda leaves this out for another system, and every start would then compile the library.
    run(testPython(), "-m", "compileall", "-qq", "-j0", join(drive, "conda", "Lib"));
  }
  installEnvironment(join(drive, "venv"), join(environmentFiles, "current.txt"), installPackages);
}

function wine(...command: string[]): void {
  execFileSync("wine", command, { env: { ...process.env, ...wineVariables }, stdio: "ignore" });
}

/** Wheels that are built with Rust ask for ProcessPrng, and Wine 8 has only its older name. */
function addRandomNumbers(): void {
  const [exports, empty] = [join(prefix, "random.def"), join(prefix, "empty.o")];
  const library = join(drive, "windows", "system32", "bcryptprimitives.dll");
  if (existsSync(library)) return;
  writeFileSync(exports, "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n");
  run("x86_64-w64-mingw32-as", "-o", empty, "/dev/null");
  run(linker, "--shared", "--entry=0", "-o", library, empty, exports);
}

function installPackages(folder: string, pins: string): void {
  const uv = join(dirname(installTestEnvironment("uv.txt")), "uv");
  const system = ["--python", testPython(), "--python-platform", "x86_64-pc-windows-msvc"];
  const install = (environment: string, ...wanted: string[]): void => {
    const target = ["--target", join(environment, "Lib", "site-packages"), "--compile-bytecode"];
    run(uv, "pip", "install", "--quiet", ...target, ...system, "--constraint", pins, ...wanted);
  };
  install(folder, "dagster", "dagster-duckdb", "pandas", "polars");
  // Windows looks for a bare `python` beside the real interpreter first, and a case starts one.
  install(join(drive, "conda"), "dagster-pipes");
}
