import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "./secrets.ts";

const folder = import.meta.dirname;

function knowing(variables: Record<string, string>, source = "") {
  const secrets = new Secrets();
  secrets.learnVariables(Object.entries(variables), { folder, sources: [source] });
  return secrets;
}

const password = `Zq7/p@ss "wörd'\\%41😀x`;
const json = (text: string) => JSON.stringify(text).slice(1, -1);

test.each([
  ["as it is", password],
  ["in JSON", json(password)],
  ["in JSON twice", json(json(password))],
  ["in Python's JSON", String.raw`Zq7/p@ss \"w\u00f6rd'\\%41\ud83d\ude00x`],
  ["in Python's repr", String.raw`Zq7/p@ss "wörd\'\\%41😀x`],
  ["as Python's bytes", String.raw`Zq7/p@ss "w\xc3\xb6rd\'\\%41\xf0\x9f\x98\x80x`],
  ["in a URL", encodeURIComponent(password)],
  ["in a URL's path", encodeURI(password)],
  ["in a form", new URLSearchParams({ "": password }).toString().slice(1)],
  ["in a URL twice", encodeURIComponent(encodeURIComponent(password))],
  ["in HTML", password.replace('"', "&quot;").replace("'", "&#x27;")],
])("a value is hidden %s", (_, spelt) => {
  expect(knowing({ DB_PASSWORD: password }).hide(`got <${spelt}>`)).toBe("got <${DB_PASSWORD}>");
});

test("any secret is hidden under any two escapes", async () => {
  const escape = fc.constantFrom(String, json, encodeURIComponent);
  const middle = fc.string({ unit: fc.constantFrom(...`aB3 /\\"'%&+:@é\n`), maxLength: 12 });
  await fc.assert(
    fc.property(middle, escape, escape, (inner, first, second) => {
      const value = `Qx7${inner}9zK`;
      expect(knowing({ TOKEN: value }).hide(`<${second(first(value))}>`)).toBe("<${TOKEN}>");
    }),
    { seed: 1, numRuns: 500 },
  );
});

const token = "k9fj2Lm04xPq81vbWs7e";

test.each([
  ["input_value='k9fj2Lm...81vbWs7e'", "input_value='${API_TOKEN}...${API_TOKEN}'"],
  ["a cell: k9fj2…", "a cell: ${API_TOKEN}…"],
  [`${"x ".repeat(1_000)}k9fj2`, `${"x ".repeat(1_000)}\${API_TOKEN}`],
  ["first half k9fj2Lm04x", "first half ${API_TOKEN}"],
  ["Pq81vbWs7e second half", "${API_TOKEN} second half"],
])("what a cut has left of a secret is hidden: %#", (text, hidden) => {
  expect(knowing({ API_TOKEN: token }).hide(text)).toBe(hidden);
});

test("the parts and encodings of a value are hidden on their own", () => {
  const secrets = knowing({
    DATABASE_URL: "postgresql://app:s3cr%40t-part@db.internal/shop",
    ACCOUNT: `{"type": "service", "private_key": "first-line-of-the-key\\nsecond-line-of-the-key"}`,
    API_TOKEN: token,
  });
  expect(secrets.hide("postgresql: s3cr@t-part was refused")).toBe(
    "postgresql: [hidden] was refused",
  );
  expect(secrets.hide("second-line-of-the-key")).toBe("[hidden]");
  for (const user of ["a:", "ab:", "abc:"])
    expect(secrets.hide(btoa(user + token))).toMatch(/^.{0,8}\[hidden\].{0,4}$/);
});

test.each([
  ["mysql://root:hunter22@db/x", "mysql://root:[hidden]@db/x"],
  [`{'password': 'hunter two'}`, `{'password': '[hidden]'}`],
  [String.raw`{\"api_key\": \"abc\"}`, String.raw`{\"api_key\": \"[hidden]\"}`],
  ["Server=x;Pwd=swordfish;Uid=sa", "Server=x;Pwd=[hidden];Uid=sa"],
  ["GET /a?access_token=abcdef&page=2", "GET /a?access_token=[hidden]&page=2"],
  ["Authorization: Bearer abcdefgh12345678", "Authorization: Bearer [hidden]"],
  [`used ghp_${"a1".repeat(18)}.`, "used [hidden]."],
])("a secret that no variable holds is known by its shape: %s", (text, hidden) => {
  expect(knowing({}).hide(text)).toBe(hidden);
});

test("a secret field is hidden, and so is its value wherever else it stands", () => {
  const answer = {
    log: "connecting with swordfish-9",
    config: { password: "swordfish-9", token: { env: "TOKEN" }, max_tokens: 500, key: "id" },
    metadata: { api_key: { kind: "text", value: "abc" } },
    code: `connect(password=given, token="literal")`,
  };
  expect(knowing({}).hideIn(answer)).toEqual({
    log: "connecting with [hidden]",
    config: { password: "[hidden]", token: { env: "TOKEN" }, max_tokens: 500, key: "id" },
    metadata: { api_key: { kind: "text", value: "[hidden]" } },
    code: `connect(password=given, token="[hidden]")`,
  });
});

test("config below a secret's name is hidden, but not that of an op with such a name", () => {
  const config = (pin: string) => ({
    config: { ops: { token: { config: { region: "north", credentials: { pin } } } } },
  });
  expect(knowing({}).hideIn(config("swordfish9"))).toEqual(config("[hidden]"));
});

test("a password that the source spells out is hidden where it is printed bare", () => {
  const source = 'password: str = "swordfish9"\ntoken = "DB_TOKEN_2"\nsecret = "orders_login"';
  expect(knowing({}, source).hide("swordfish9 DB_TOKEN_2 orders_login")).toBe(
    "[hidden] DB_TOKEN_2 orders_login",
  );
});

test("names and numbers are hidden too, and a name can be asked for by its stand-in", () => {
  const secrets = knowing({ TENANT: "Acme", ACCOUNT: "123456789012", HOSTS: "one.test,two.test" });
  expect(secrets.hideIn({ acme_orders: [123456789012, "acmeist"] })).toEqual({
    "${TENANT}_orders": ["${ACCOUNT}", "acmeist"],
  });
  expect(secrets.restoreName("+${TENANT}/orders,${HOSTS}")).toBe("+Acme/orders,${HOSTS}");
});

test("ordinary answers are left alone", () => {
  const variables = {
    DEBUG: "1",
    USE_AUTH: "true",
    LOG_LEVEL: "warning",
    PORT: "5432",
    START: "2025-06-01",
    SCHEMA: "sales",
    USER: "root",
    PROJECT: folder,
    ABOVE: `${folder}/../`,
    OWN_FILE: "secrets.ts",
    PART_OF_PATH: "app/secrets",
  };
  const answer = {
    text: "1 warning is true of sales at the root, in 5432 rows of 2025-06-01. Unexpected token: name",
    file: `${folder}/secrets.ts`,
    line: 5432,
    code: 'token = os.environ["TOKEN"]; f"password={password}"; Basic transformations',
  };
  expect(knowing(variables, 'group_name="sales"').hideIn(answer)).toEqual(answer);
});

test("a value stays hidden after its variable has changed, and a stand-in is not hidden again", () => {
  const secrets = knowing({ TENANT: "tenant" });
  secrets.learnVariables([["TENANT", "another"]], { folder, sources: [] });
  expect(secrets.hide(secrets.hide("tenant, another"))).toBe("${TENANT}, ${TENANT}");
});
