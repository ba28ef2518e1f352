import { isMap, isNode, isSeq, parseDocument, type Document } from "yaml";

/** Gives each entry of `document` the comments that it has in the text `earlier`. */
export function restoreComments(document: Document, earlier: string): void {
  // The library leaves a carriage return between the lines of a comment.
  const source = parseDocument(earlier.replaceAll("\r\n", "\n"), { schema: "failsafe" });
  document.commentBefore = source.commentBefore;
  document.comment = source.comment;
  copyComments(source.contents, document.contents);
}

function copyComments(from: unknown, to: unknown): void {
  if (!isNode(from) || !isNode(to)) return;
  to.commentBefore = from.commentBefore;
  to.comment = from.comment;
  to.spaceBefore = from.spaceBefore;
  if (isMap(from) && isMap(to)) {
    const pairs = new Map(from.items.map((pair) => [String(pair.key), pair]));
    for (const { key, value } of to.items) {
      const pair = pairs.get(String(key));
      copyComments(pair?.key, key);
      copyComments(pair?.value, value);
    }
  }
  // In a list of another length, a comment could land beside the wrong item.
  if (isSeq(from) && isSeq(to) && from.items.length === to.items.length) {
    to.items.forEach((item, index) => copyComments(from.items[index], item));
  }
}
