import { expect, test } from "vitest";
import { crash, errorHeadline, userFrame } from "./python-error.ts";

const invalid = (message: string) => ({ ...crash(message), type: "ValidationError" });

test("a headline is the type and the first line", () => {
  expect(errorHeadline(crash("It ended.\nLast words"))).toBe("Crash: It ended.");
});

test("Pydantic's headline names its mistakes, and none of the values", () => {
  const error = invalid(`2 validation errors for Shop
name
  Field required [type=missing, input_value={'key': 'secret'}, input_type=dict]
    For further information visit the manual
limits.0
  Input should be a valid integer [type=int_type, input_value=None, input_type=NoneType]`);
  expect(errorHeadline(error)).toBe(
    "ValidationError: name: Field required; limits.0: Input should be a valid integer",
  );
  expect(userFrame(error)).toBeUndefined();
});

test("a component's mistake lies in its YAML", () => {
  const error = invalid(`1 validation error for Shell
\`attributes.scrpt at /my project/defs.yaml:4\`
  Extra inputs are not permitted [type=extra_forbidden, input_value='a.sh', input_type=str]`);
  expect(errorHeadline(error)).toBe(
    "ValidationError: attributes.scrpt: Extra inputs are not permitted",
  );
  expect(userFrame(error)).toMatchObject({ file: "/my project/defs.yaml", line: 4 });
});

test("a template's headline is what it raised", () => {
  const message = `/shop/defs.yaml:4 - attributes.path
   | ^ 'nope' is undefined
UndefinedError: 'nope' not found in scope`;
  const error = { ...crash(message), type: "ResolutionException" };
  expect(errorHeadline(error)).toBe(
    "ResolutionException: UndefinedError: 'nope' not found in scope",
  );
  expect(userFrame(error)).toMatchObject({ file: "/shop/defs.yaml", line: 4 });
});

test("dbt's headline is the first error in its logs", () => {
  const headline = (...logged: string[]) => {
    const message = ["The dbt CLI process with command", "`dbt build`", "failed.", ...logged];
    return errorHeadline({ ...crash(message.join("\n\n")), type: "DagsterDbtCliRuntimeError" });
  };
  const logs = ["Errors parsed from dbt logs:", "1 of 3 ERROR creating model zones [ERROR]"];
  const cause = "  Runtime Error in model zones (zones.sql)\n  Parser Error: syntax error";
  expect(headline(...logs, cause, "  LINE 3: selct\n  ^")).toBe(
    "DagsterDbtCliRuntimeError: Runtime Error in model zones (zones.sql): Parser Error: syntax error",
  );
  expect(headline(...logs, "  Got 2 results")).toBe("DagsterDbtCliRuntimeError: Got 2 results");
  expect(headline()).toBe("DagsterDbtCliRuntimeError: The dbt CLI process with command");
});

test("the user's own words stay, though they quote Pydantic's", () => {
  const message = "Row 17: 1 validation error for Order\nqty\n  Field required [type=missing]";
  expect(errorHeadline(crash(message))).toBe("Crash: Row 17: 1 validation error for Order");
});

test("a first line that announces a list comes with its start", () => {
  expect(errorHeadline(crash("Did you mean one of the following?\n\ta\n\tb"))).toBe(
    "Crash: Did you mean one of the following? a; b",
  );
});
