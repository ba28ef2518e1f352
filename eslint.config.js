import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const rooms = ["cli", "extension", "language-server", "runner", "webview"];
const tests = ["test/**", "**/*.test.{ts,tsx}", "**/testing/**", "*.config.{js,ts}"];

const ban = (regex, message) => ({ regex, message });
const roomsExcept = (...allowed) =>
  ban(
    `^(\\.\\./)+(${rooms.filter((room) => !allowed.includes(room)).join("|")})/`,
    "Folders meet through the contracts in common/protocol.",
  );
const node = ban("^node:", "This code also runs where there is no disk or process to ask.");
const vscode = ban("^vscode$", "Only extension/ talks to VS Code.");
const lsp = ban("^vscode-language", "Return plain values; the LSP shell translates them.");
const toolkit = ban("^@vscode/webview-ui-toolkit", "Import controls from webview/toolkit.");
// The runner's client is its only public part: it starts the process and connects to it.
const runnerInternals = ban("^(\\.\\./)+runner/(?!client/)", "Go through runner/client.");

const boundary = (files, ...patterns) => ({
  files: [files],
  ignores: tests,
  rules: { "no-restricted-imports": ["error", { patterns }] },
});

export default defineConfig(
  globalIgnores(["dist", ".tools", "**/.venv", "test-results"]),
  js.configs.recommended,
  {
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-undef": "off",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": "off",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: tests,
    extends: [typescript.configs.disableTypeChecked],
    rules: {
      "@typescript-eslint/explicit-function-return-type": "off",
      "@typescript-eslint/no-non-null-assertion": "off",
    },
  },
  { files: ["**/*.js"], rules: { "@typescript-eslint/explicit-function-return-type": "off" } },
  {
    files: ["webview/**"],
    plugins: { "react-hooks": reactHooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  boundary("common/**", roomsExcept(), node, vscode, lsp),
  boundary("language-server/**", roomsExcept("language-server"), vscode),
  boundary("language-server/{analysis,rules}/**", roomsExcept(), node, vscode, lsp),
  boundary("runner/**", roomsExcept("runner"), vscode, lsp),
  boundary("webview/**", roomsExcept("webview"), node, vscode, toolkit),
  boundary("webview/toolkit.{ts,tsx}", roomsExcept("webview"), node, vscode),
  boundary("extension/**", roomsExcept("extension", "runner"), runnerInternals),
  // The doctor must find code locations when no language server is running.
  boundary(
    "extension/setup/doctor.ts",
    roomsExcept("extension", "runner", "language-server"),
    runnerInternals,
  ),
  boundary("cli/**", roomsExcept("cli", "language-server", "runner"), runnerInternals, vscode),
  {
    files: ["language-server/analysis/**"],
    ignores: tests,
    rules: { "no-restricted-globals": ["error", "process", "performance", "setTimeout"] },
  },
);
