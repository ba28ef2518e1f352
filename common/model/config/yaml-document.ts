/** Parses the YAML that PyYAML takes, which is more than the standard allows. */
import { Composer, Lexer, parseDocument, Parser } from "yaml";
import type { Document, DocumentOptions, ParseOptions, SchemaOptions } from "yaml";

type Options = ParseOptions & DocumentOptions & SchemaOptions;

/** A text that is wrong either way has the errors of the strict reading, which lie nearer the cause. */
export function parseYamlDocument(text: string, options: Options): Document.Parsed {
  const source = text.replace(/\r(?!\n)/g, "\n");
  const strict = parseDocument(source, options);
  if (strict.errors.length === 0) return strict;
  const parser = new Parser();
  const tokens = [...looseLexer().lex(source)].flatMap((lexeme) => [...parser.next(lexeme)]);
  const [loose, another] = new Composer(options).compose([...tokens, ...parser.end()]);
  if (!loose || another) return strict;
  loose.errors = loose.errors.filter(({ message }) => !message.startsWith("Comments must be"));
  return loose.errors.length === 0 ? loose : strict;
}

/** The library has no option for this, so these are private members of its lexer. */
type LexerParts = Record<"parseFlowCollection" | "parseQuotedScalar", () => Generator<string>> & {
  indentNext: number;
};

/** Within brackets and quotes, a line may have any indentation. */
function looseLexer(): Lexer {
  const lexer = new Lexer();
  const parts = lexer as unknown as LexerParts;
  for (const name of ["parseFlowCollection", "parseQuotedScalar"] as const) {
    const lexStrictly = parts[name].bind(parts);
    parts[name] = function* () {
      const { indentNext } = parts;
      parts.indentNext = 0;
      const next: unknown = yield* lexStrictly();
      parts.indentNext = indentNext;
      return next;
    };
  }
  return lexer;
}
