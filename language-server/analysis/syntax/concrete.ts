/** A tree-sitter node as plain data: the step between the parser and `tree.ts`. */
import type { Place } from "./source.ts";

export interface Concrete extends Place {
  /** The grammar's name for it. */
  type: string;
  /** Named nodes, without comments. */
  children: Concrete[];
  /** Keywords and punctuation, each with the index of the child that follows it. */
  tokens: { text: string; before: number }[];
}

export function childOfType(node: Concrete, type: string): Concrete | undefined {
  return node.children.find((child) => child.type === type);
}

export function childrenOfType(node: Concrete, type: string): Concrete[] {
  return node.children.filter((child) => child.type === type);
}

export function hasToken(node: Concrete, text: string): boolean {
  return node.tokens.some((token) => token.text === text);
}

export function childAfter(node: Concrete, text: string): Concrete | undefined {
  const token = node.tokens.find((each) => each.text === text);
  return token && node.children[token.before];
}
