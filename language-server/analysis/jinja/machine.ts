/** Runs MiniJinja's WebAssembly within a limit of memory, and starts it anew after it has hit that. */
import * as glue from "minijinja-js/dist/bundler/minijinja_js_bg.js";

export type Environment = glue.Environment;

// 64 MB, in pages. Ordinary templates take less than 4.
const maxPages = 1_024;
// What one template and its macros may hand to JavaScript: a character counts 1, and a value more.
// A list that holds another many times is small inside the machine, but not once it has left it.
const maxHandedOver = 64_000_000;
const costOfCall = 32;

/** The glue holds one instance, so a process has one machine. */
export class Machine {
  readonly #module: WebAssembly.Module;
  #memory: WebAssembly.Memory | undefined;
  #all: Environment[] = [];
  #idle: Environment[] = [];
  #allowance = 0;
  #isBroken = true;
  readonly #prepare: (environment: Environment) => void;

  constructor(wasm: Uint8Array, prepare: (environment: Environment) => void) {
    this.#module = new WebAssembly.Module(withMemoryLimit(wasm));
    this.#prepare = prepare;
  }

  /** A function that a template calls may render another, and an environment does one at a time. */
  use<Result>(work: (environment: Environment) => Result): Result {
    if (this.#idle.length === this.#all.length) {
      this.#allowance = maxHandedOver;
      if (this.#isBroken) this.#restart();
    }
    this.#checkSound();
    const environment = this.#idle.pop() ?? this.#newEnvironment();
    try {
      const result = work(environment);
      this.#checkSound();
      return result;
    } catch (error) {
      // Rust has not unwound, so its memory is in any state.
      this.#isBroken ||= error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      throw error;
    } finally {
      this.#idle.push(environment);
    }
  }

  #checkSound(): void {
    if (this.#isBroken) throw new Error("The template needs too much memory.");
  }

  #newEnvironment(): Environment {
    const environment = new glue.Environment();
    this.#prepare(environment);
    this.#all.push(environment);
    return environment;
  }

  #restart(): void {
    for (const environment of this.#all) environment.__destroy_into_raw();
    [this.#all, this.#idle] = [[], []];
    // This detaches the old buffer, by which the glue knows to drop its views of it.
    this.#memory?.grow(0);
    const functions = glue as unknown as Record<string, (...args: number[]) => unknown>;
    const metered = Object.entries(functions).map(([name, call]) => [
      name,
      (...args: number[]): unknown => {
        this.#allowance -= costOfCall + (name === "__wbindgen_string_new" ? (args[1] ?? 0) : 0);
        if (this.#allowance < 0) throw new RangeError("The template makes too large a value.");
        return call(...args);
      },
    ]);
    const { exports } = new WebAssembly.Instance(this.#module, {
      "./minijinja_js_bg.js": Object.fromEntries(metered) as WebAssembly.ModuleImports,
    });
    glue.__wbg_set_wasm(exports);
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#isBroken = false;
  }
}

/** The module declares its own memory, with no maximum, so only its bytes can be given one. */
function withMemoryLimit(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  const [memorySection, headerBytes] = [5, 8];
  for (let start = headerBytes; start < wasm.length;) {
    let [size, at] = [0, start + 1];
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = wasm[at++] ?? 0;
      size |= (byte & 0x7f) << shift;
    }
    if (wasm[start] === memorySection) {
      // One memory, a flag that it has a maximum, its first size, and that maximum.
      const body = [
        1,
        1,
        ...wasm.subarray(at + 2, at + size),
        0x80 | (maxPages & 0x7f),
        maxPages >> 7,
      ];
      const section = [memorySection, body.length, ...body];
      const limited = new Uint8Array(start + section.length + wasm.length - at - size);
      limited.set(wasm.subarray(0, start));
      limited.set(section, start);
      limited.set(wasm.subarray(at + size), start + section.length);
      return limited;
    }
    start = at + size;
  }
  throw new Error("MiniJinja's WebAssembly declares no memory.");
}
