/** Parses Python with tree-sitter, and copies the result out so that no WebAssembly memory stays. */
import { Language, Parser, type Node, type TreeCursor } from "web-tree-sitter";
import type { Concrete } from "./concrete.ts";
import { regrouped } from "./precedence.ts";
import type { Source } from "./source.ts";
import { statementsOf } from "./statements.ts";
import type { ParsedFile } from "./tree.ts";

// Hand-written modules stay far below this. A longer file is generated data, and slow to parse.
const maxFileLength = 3_000_000;

// Python itself refuses 200 levels of brackets. Each one here costs a few frames of our own stack.
const maxNesting = 600;

export type Parse = (source: Source) => ParsedFile;

/** The arguments are the contents of the two `.wasm` files. */
export async function loadParser(runtime: Uint8Array, grammar: Uint8Array): Promise<Parse> {
  await Parser.init({ wasmBinary: runtime });
  const language = await Language.load(grammar);
  const parser = new Parser().setLanguage(language);
  const symbols = symbolsOf(language);

  return (source) => {
    const tree = source.text.length <= maxFileLength ? parser.parse(source.text) : null;
    if (!tree) {
      const flaw = { reason: "the file is too large to read", at: { source, start: 0, end: 0 } };
      return { source, body: [], postponesAnnotations: false, flaw };
    }
    const cursor = tree.walk();
    try {
      const root = copy(symbols, source, cursor, 0);
      const error = tree.rootNode.hasError ? firstError(tree.rootNode) : undefined;
      const at = error && { source, start: error.startIndex, end: error.endIndex };
      return {
        source,
        body: statementsOf(root),
        postponesAnnotations: root.children.some(postponesAnnotations),
        flaw: at && { reason: "the file has a syntax error", at },
      };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

interface GrammarSymbol {
  type: string;
  named: boolean;
}

function symbolsOf(language: Language): GrammarSymbol[] {
  return Array.from({ length: language.nodeTypeCount }, (_, id) => ({
    type: language.nodeTypeForId(id) ?? "ERROR",
    named: language.nodeTypeIsNamed(id),
  }));
}

const errorSymbol: GrammarSymbol = { type: "ERROR", named: true };
const nothing: never[] = [];
const leaves = new Set([
  "identifier",
  "string_start",
  "string_end",
  "integer",
  "float",
  "true",
  "false",
  "none",
  "string_content",
]);
const asciiName = /\w+(?![\w\u0080-\uffff])/y;
const formatted = /[rR]?[fF]/y;

// Each call on the cursor crosses into WebAssembly, so this makes as few as it can.
function copy(
  symbols: GrammarSymbol[],
  source: Source,
  cursor: TreeCursor,
  depth: number,
  type = "module",
): Concrete {
  const start = cursor.startIndex;
  asciiName.lastIndex = start;
  const end =
    type === "identifier" && asciiName.test(source.text) ? asciiName.lastIndex : cursor.endIndex;
  formatted.lastIndex = start;
  const isLeaf = leaves.has(type) || (type === "string" && !formatted.test(source.text));
  if (isLeaf || depth > maxNesting || !cursor.gotoFirstChild()) {
    const copied = depth > maxNesting ? "ERROR" : type;
    return { type: copied, source, start, end, children: nothing, tokens: nothing };
  }
  const node: Concrete = { type, source, start, end, children: [], tokens: [] };
  do {
    const child = symbols[cursor.nodeTypeId] ?? errorSymbol;
    if (!child.named) node.tokens.push({ text: child.type, before: node.children.length });
    else if (child.type !== "comment" && child.type !== "line_continuation") {
      node.children.push(copy(symbols, source, cursor, depth + 1, child.type));
    }
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return regrouped(node);
}

function firstError(root: Node): Node {
  let node = root;
  for (;;) {
    const inner = node.isError ? undefined : node.children.find((child) => child.hasError);
    if (!inner) return node;
    node = inner;
  }
}

function postponesAnnotations({ type, source, start, end }: Concrete): boolean {
  return (
    type === "future_import_statement" && source.text.slice(start, end).includes("annotations")
  );
}
