import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const tests = [
  "test/**",
  "**/*.test.{ts,tsx}",
  "**/testing/**",
  "*.config.{js,ts}",
  ".dependency-cruiser.js",
];

const ban = (regex, message) => ({ regex, message });
const node = ban("^node:", "This code also runs where there is no disk or process to ask.");
const vscode = ban("^vscode$", "Only extension/ talks to VS Code.");
const lsp = ban("^vscode-language", "Return plain values; the LSP shell translates them.");
const toolkit = ban("^@vscode/webview-ui-toolkit", "Import controls from webview/toolkit.");

// These keep libraries out. .dependency-cruiser.js says which of our own folders may meet.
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
  boundary("{app,cli,language-server}/**", vscode),
  boundary("runner/**", vscode, lsp),
  boundary("{common,language-server/{analysis,rules}}/**", node, vscode, lsp),
  boundary("webview/**", node, vscode, toolkit),
  boundary("webview/toolkit.{ts,tsx}", node, vscode),
  {
    files: ["language-server/analysis/**"],
    ignores: tests,
    rules: { "no-restricted-globals": ["error", "process", "performance", "setTimeout"] },
  },
);
