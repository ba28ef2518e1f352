/**
 * Generates config schemas as Python source, each with values that are right or nearly so.
 *
 * Three kinds of schema are left out, since Dagster fails on them whatever is written for them:
 * an alias on a nested class, a default that Pydantic would refuse, and a selector whose only
 * field may be left out.
 */

export interface Schema {
  source: string;
  /** Draws a Python literal. */
  value: () => string;
}

interface Field {
  name: string;
  value: () => string;
}

const strays = 'None; True; 3; 2.0; "7"; "x"; []; [1]; (1,); {}; {"a": 1}; {"env": 1}'.split("; ");
const scalars = {
  int: {
    values: ["0", "4", "-3", "12"],
    limits: ["gt=0", "ge=4", "lt=12", "le=4", "multiple_of=4"],
    within: "4",
  },
  float: {
    values: ["0.5", "4", "-1.5", "12.0"],
    limits: ["gt=0.5", "le=4", "multiple_of=0.5"],
    within: "4.0",
  },
  str: {
    values: ['""', '"a"', '"abc"', '"b12"'],
    limits: ["min_length=1", "max_length=2", 'pattern="^a"', 'pattern="[0-9]+"'],
    within: '"a1"',
  },
  bool: { values: ["True", "False"], limits: ['description="Whether."'], within: "True" },
};

export class Generator {
  /** The classes that the schemas so far refer to. */
  readonly declarations: string[] = [];
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  pick<Item>(...items: Item[]): Item {
    // The "minimal standard" generator of Park and Miller.
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return items[Math.floor((this.#state / 2_147_483_647) * items.length)];
  }

  oneIn(count: number): boolean {
    return this.pick(...Array(count).keys()) === 0;
  }

  /** A `Config` class. `keywords` draws arguments for its constructor. */
  configClass(depth: number, tag?: string): Schema & { keywords: () => string } {
    const fields = this.#names().map((name) => this.#classField(name, depth));
    const lines = fields.map(({ line }) => line);
    let base = this.oneIn(4) ? "dg.PermissiveConfig" : "dg.Config";
    if (lines.length > 1 && this.oneIn(2)) base = this.#declare(base, lines.splice(0, 1));
    if (tag) lines.push(`kind: Literal["${tag}"] = "${tag}"`);
    const keywords = () =>
      this.#entries(fields)
        .map((entry) => entry.join("="))
        .join(", ");
    return { source: this.#declare(base, lines), value: () => this.#dict(fields), keywords };
  }

  #classField(attribute: string, depth: number): Field & { line: string } {
    const options: string[] = [];
    const form = this.pick(
      "plain",
      "plain",
      "default",
      "limited",
      "literal",
      depth > 0 ? "union" : "plain",
    );
    let type: Schema;
    if (form === "plain") type = this.#annotation(depth);
    else if (form === "literal")
      type = {
        source: 'Literal["a", "abc"]',
        value: () => this.pick('"a"', '"abc"', '"a"', '"b"'),
      };
    else if (form === "union") {
      const choices = ["left", "right"].map((tag) => ({ tag, ...this.configClass(0, tag) }));
      const choose = ({ tag, value } = this.pick(...choices)) => `{"${tag}": ${value()}}`;
      type = {
        source: `Union[${choices.map(({ source }) => source).join(", ")}]`,
        value: () => choose(),
      };
      options.push('discriminator="kind"');
    } else {
      const { source, value, limits, within } = this.#scalar();
      const isOptional = this.oneIn(3);
      type = { source: isOptional ? `Optional[${source}]` : source, value };
      if (form === "default" || this.oneIn(2))
        options.push(`default=${isOptional && this.oneIn(2) ? "None" : within}`);
      if (form === "limited") options.push(this.pick(...limits));
    }
    const name =
      this.oneIn(6) && !type.source.startsWith("Class") ? `${attribute}_alias` : attribute;
    if (name !== attribute) options.push(`alias="${name}"`);
    const declaration = options.length > 0 ? ` = Field(${options.join(", ")})` : "";
    return { name, value: type.value, line: `${attribute}: ${type.source}${declaration}` };
  }

  #annotation(depth: number): Schema {
    const kind = this.pick(
      "scalar",
      "scalar",
      "enum",
      ...(depth > 0 ? ["list", "dict", "optional", "class"] : []),
    );
    if (kind === "scalar") return this.#scalar();
    if (kind === "class") return this.configClass(depth - 1);
    if (kind === "enum") {
      const source = this.#declare("Enum", ['FAST = "fast"', 'SAFE = "safe"']);
      return { source, value: () => this.pick('"FAST"', '"SAFE"', '"FAST"', '"fast"') };
    }
    const inner = this.#annotation(depth - 1);
    if (kind === "list")
      return {
        source: `${this.pick("list", "List")}[${inner.source}]`,
        value: () => this.#list(inner),
      };
    if (kind === "dict")
      return { source: `dict[str, ${inner.source}]`, value: () => `{"k": ${this.#mostly(inner)}}` };
    return {
      source: this.pick(`Optional[${inner.source}]`, `${inner.source} | None`),
      value: inner.value,
    };
  }

  /** A type for `config_schema`. */
  legacy(depth: number): Schema {
    const kind =
      depth > 0
        ? this.pick("scalar", "array", "map", "noneable", "fields", "fields", "fields")
        : this.pick("scalar", "source", "enum", "any");
    if (kind === "scalar") return this.#scalar();
    if (kind === "any")
      return { source: this.pick("dg.Any", "dict", "list"), value: () => this.pick("{}", "[1]") };
    if (kind === "source")
      return { source: "dg.StringSource", value: () => this.pick('"a"', '{"env": "PATH"}') };
    if (kind === "enum") {
      const source = `dg.Enum("E${this.#state}", [dg.EnumValue("a"), dg.EnumValue("b")])`;
      return { source, value: () => this.pick('"a"', '"b"', '"a"', '"c"') };
    }
    if (kind === "fields") return this.#legacyFields(depth);
    const inner = this.legacy(depth - 1);
    if (kind === "noneable") return { source: `dg.Noneable(${inner.source})`, value: inner.value };
    if (kind === "array")
      return {
        source: this.pick(`[${inner.source}]`, `dg.Array(${inner.source})`),
        value: () => this.#list(inner),
      };
    const key = this.#scalar();
    const source = this.pick(
      `{${key.source}: ${inner.source}}`,
      `dg.Map(${key.source}, ${inner.source})`,
    );
    return {
      source,
      value: () => `{${(this.oneIn(4) ? this.#scalar() : key).value()}: ${this.#mostly(inner)}}`,
    };
  }

  #legacyFields(depth: number): Schema {
    const fields = this.#names().map((name) => {
      const form = this.pick("bare", "bare", "field", "optional", "default");
      const { source, value } = form === "default" ? this.#scalar() : this.legacy(depth - 1);
      const options = {
        field: "",
        optional: ", is_required=False",
        default: `, default_value=${value()}`,
      };
      return {
        name,
        value,
        source: form === "bare" ? source : `dg.Field(${source}${options[form]})`,
      };
    });
    const wrapper = this.pick(
      "",
      "dg.Shape",
      "dg.Permissive",
      fields.length > 1 ? "dg.Selector" : "",
    );
    const value = () =>
      this.#dict(wrapper === "dg.Selector" && !this.oneIn(4) ? [this.pick(...fields)] : fields);
    return {
      source: `${wrapper}({${fields.map(({ name, source }) => `"${name}": ${source}`).join(", ")}})`,
      value,
    };
  }

  #scalar(): Schema & { limits: string[]; within: string } {
    const [source, { values, limits, within }] = this.pick(...Object.entries(scalars));
    return { source, limits, within, value: () => this.pick(...values) };
  }

  #mostly({ value }: Pick<Schema, "value">): string {
    return this.oneIn(12) ? this.pick(...strays) : value();
  }

  #list(item: Schema): string {
    return `[${this.#names()
      .slice(1)
      .map(() => this.#mostly(item))
      .join(", ")}]`;
  }

  /** Most fields are given, some are left out, and now and then there is one too many. */
  #entries(fields: Field[]): string[][] {
    const given = fields
      .filter(() => !this.oneIn(8))
      .map((field) => [field.name, this.#mostly(field)]);
    return this.oneIn(14) ? [...given, ["extra", "1"]] : given;
  }

  #dict(fields: Field[]): string {
    return `{${this.#entries(fields)
      .map(([name, value]) => `"${name}": ${value}`)
      .join(", ")}}`;
  }

  #names(): string[] {
    return ["a", "b", "c"].slice(0, this.pick(1, 2, 3));
  }

  #declare(base: string, lines: string[]): string {
    const name = `Class${this.declarations.length}`;
    this.declarations.push([`class ${name}(${base}):`, ...lines].join("\n    "));
    return name;
  }
}
