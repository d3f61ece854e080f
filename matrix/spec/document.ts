import { type Document, isAlias, isMap, isNode, isSeq, LineCounter } from 'yaml';
import type * as z from 'zod';
import { InputError } from '../input-error.ts';
import { REPORTED } from './forms.ts';
import { readTree, type Refuse } from './yaml-tree.ts';

export type Path = readonly PropertyKey[];

/** Something wrong at a place in a file's data. `DataFile.check` turns the place into a line. */
export class Mistake extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

export interface FileProblem {
  file: string;
  line: number;
  message: string;
}

export class FileError extends InputError {
  constructor(readonly problems: FileProblem[]) {
    super(problems.map(({ file, line, message }) => `${file}:${line}: ${message}`).join('\n'));
  }
}

/** A YAML or JSON file. Every scalar stays the text that was typed, so 12.10 is not 12.1. */
export class DataFile {
  readonly data: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    readonly name: string,
    typed: string,
  ) {
    const refuse: Refuse = (offset, message) => {
      throw new FileError([this.problemAt(offset, message)]);
    };
    // YAML counts a lone carriage return as a line break, and the parser does not.
    this.document = readTree(typed.replace(/\r(?!\n)/g, '\n'), this.lines, refuse);
    try {
      this.data = this.document.toJS({ maxAliasCount: -1 });
    } catch (cause) {
      refuse(0, `Not valid YAML: ${(cause as Error).message}`);
    }
  }

  parse<T>(schema: z.ZodType<T>, data: unknown = this.data): T {
    const result = schema.safeParse(data, { error: wording });
    if (result.success) return result.data;
    const problems = result.error.issues.slice(0, REPORTED).map(({ path, message }) => {
      const place = path.filter((key) => typeof key === 'string').join('.');
      return this.locate(path, place && !message.startsWith('Unknown') ? `${place}: ${message}` : message);
    });
    throw new FileError(problems);
  }

  /** Runs a check of the data, and gives the mistake that it throws a line. */
  check<T>(inspect: () => T): T {
    try {
      return inspect();
    } catch (error) {
      throw error instanceof Mistake ? new FileError([this.locate(error.path, error.message)]) : error;
    }
  }

  private locate(path: Path, message: string): FileProblem {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const key of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      const wanted = String(key).toLowerCase();
      const pair = isMap(node) ? node.items.find((item) => String(item.key).toLowerCase() === wanted) : undefined;
      const found = isSeq(node) ? node.items[Number(key)] : pair?.key;
      if (!isNode(found)) continue;
      offset = found.range?.[0] ?? offset;
      node = pair ? pair.value : found;
    }
    return this.problemAt(offset, message);
  }

  private problemAt(offset: number, message: string): FileProblem {
    return { file: this.name, line: this.lines.linePos(offset).line || 1, message };
  }
}

const SHAPES: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'keys and values',
  record: 'keys and values',
};

const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'invalid_key') return issue.issues[0]?.message;
  if (issue.code !== 'invalid_type') return undefined;
  const expected = SHAPES[issue.expected] ?? issue.expected;
  if (issue.input === undefined || issue.input === null) return `missing or empty; expected ${expected}`;
  const hint = issue.expected === 'string' ? '. Quote text that holds ": " or starts with [ or {' : '';
  return `expected ${expected}${hint}`;
};
