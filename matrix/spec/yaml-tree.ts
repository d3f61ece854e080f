import {
  type Alias,
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type LineCounter,
  type Node,
  Parser,
  type YAMLMap,
} from 'yaml';
import { limits, theLimit } from '../limits.ts';

/** Throws, with the line of this place in the text. */
export type Refuse = (offset: number, message: string) => never;

/** Every scalar but null is text. */
export const YAML_SCHEMA = { schema: 'failsafe', customTags: ['null' as const] };

const TOO_DEEP = `Nested deeper than ${theLimit('nesting')} levels.`;
const TOO_LONG = `Longer than ${theLimit('tokens')} tokens`;
/** Beside the collections, the parser holds the document and a scalar. */
const MOST_OPEN = limits.nesting + 2;

/** What comes along when a file is pasted from a page, and what the parser's own messages do not name. */
const PASTING_SLIPS: [RegExp, string][] = [
  [/^```/m, 'This line is a Markdown fence. Remove it.'],
  [/^(<{7}|>{7}) /m, 'This line marks a merge conflict. Resolve it.'],
  [/(^ *|:)\u00a0/m, 'This line holds a no-break space. Replace it with a plain one.'],
];

/** The one document in this text, within the limits even when its aliases are written out. */
export function readTree(text: string, lines: LineCounter, refuse: Refuse): Document {
  // The parser's own check for duplicate keys is quadratic.
  const composer = new Composer({ ...YAML_SCHEMA, merge: true, uniqueKeys: false, logLevel: 'error' });
  const tokens = tokensOf(text, lines, refuse);
  const [document, second] = withoutStacks(() => {
    const [first, next] = composer.compose(tokens, true, text.length);
    return [first as Document, next] as const;
  });
  const [error] = document.errors;
  for (const [pattern, message] of error ? PASTING_SLIPS : []) {
    const offset = text.search(pattern);
    if (offset >= 0) refuse(offset, message);
  }
  if (error) refuse(error.pos[0], `Not valid YAML or JSON: ${error.message}`);
  if (second) refuse(second.range[0], 'A second YAML document starts here. A file holds one.');
  checkWrittenOut(document.contents, refuse);
  return document;
}

/** Stops at a limit or an error, where `parseDocument` would read on and fill the memory or the stack. */
function* tokensOf(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > limits.tokens) refuse(parser.offset, `${TOO_LONG}.`);
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return yield* parser.end();
    }
    if (parser.stack.length > MOST_OPEN) refuse(parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

/** The composer makes an Error of each stray comma, and their stacks would take a thousand times the file. */
function withoutStacks<T>(work: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Walks through aliases, as every later step will. The parser's own limit counts their uses, and not what they bring. */
function checkWrittenOut(root: unknown, refuse: Refuse): void {
  const anchors = new Map<string, Node>();
  const sources = new Map<Alias, Node | undefined>();
  let [aliases, tokens, characters] = [0, 0, 0];

  const visit = (node: unknown, depth: number, alias?: Alias): void => {
    if (!isNode(node)) return;
    const offset = (alias ?? node).range?.[0] ?? 0;
    const anchor = alias || isAlias(node) ? undefined : node.anchor;
    if (anchor) anchors.set(anchor, node);
    if ((anchor || isAlias(node)) && ++aliases > limits.aliases)
      refuse(offset, `More than ${theLimit('aliases')} anchors and aliases, counting those within aliases.`);
    if (++tokens > limits.tokens) refuse(offset, `${TOO_LONG}, with its aliases written out.`);
    if (isAlias(node)) {
      if (!alias) sources.set(node, anchors.get(node.source));
      const source = sources.get(node) ?? refuse(offset, `No anchor "&${node.source.slice(0, 80)}" comes before this.`);
      return visit(source, depth, alias ?? node);
    }
    if (isScalar(node) && (characters += node.source?.length ?? 0) > limits.bodyBytes)
      refuse(offset, `Larger than ${theLimit('bodyBytes')}, with its aliases written out.`);
    if (!isMap(node) && !isSeq(node)) return;
    if (depth > limits.nesting) refuse(offset, TOO_DEEP);
    if (isMap(node) && !alias) checkKeys(node, refuse);
    const children = isMap(node) ? node.items.flatMap(({ key, value }) => [key, value]) : node.items;
    for (const child of children) visit(child, depth + 1, alias);
  };
  visit(root, 1);
}

function checkKeys({ items, range }: YAMLMap, refuse: Refuse): void {
  const seen = new Set<unknown>();
  for (const { key } of items) {
    if (!isScalar(key)) return refuse(range?.[0] ?? 0, 'A key must be plain text. Quote text that holds { or [.');
    if (seen.has(key.value)) refuse(key.range?.[0] ?? 0, `"${String(key)}" is given twice.`);
    seen.add(key.value);
  }
}
