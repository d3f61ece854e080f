import bytes from 'bytes';
import ms from 'ms';
import * as z from 'zod';
import { unknownChoice } from './suggest.ts';

/** How many of a file's problems are shown. */
export const REPORTED = 10;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An object whose keys may be typed in any case. A key with no value is absent; an unknown key gets a suggestion. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess((input, context) => {
    if (!isRecord(input)) return input;
    const known: Record<string, unknown> = {};
    for (const [typed, value] of Object.entries(input)) {
      const key = typed.toLowerCase();
      const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [typed], message });
      if (context.issues.length >= REPORTED) break;
      // Keys that start with x- are free, to hold anchors; $schema is for editors.
      if (key.startsWith('x-') || key === '$schema') continue;
      if (!Object.hasOwn(shape, key)) refuse(unknownChoice('key', typed, Object.keys(shape)));
      else if (key in known) refuse(`"${key}" is given twice`);
      else if (value !== null) known[key] = value;
    }
    return known;
  }, z.strictObject(shape));
}

/** A list, or one item on its own. */
export function list<Item>(item: z.ZodType<Item>, most = 1000): z.ZodType<Item[]> {
  const items = z.array(item).max(most, `more than the limit of ${most.toLocaleString('en')} entries`);
  return z.preprocess((input) => (Array.isArray(input) ? input : input === null ? [] : [input]), items);
}

/** One of a few words, in any case. */
export function choice<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  const known = z.enum(words, { error: ({ input }) => unknownChoice('value', String(input), words) });
  return z.preprocess((input) => (typeof input === 'string' ? input.toLowerCase() : input), known);
}

export const text = z.string().refine((value) => !value.includes('\0'), 'holds a NUL character');

export function count(least: number, most: number): z.ZodType<number> {
  const message = `expected a whole number from ${least} to ${most}`;
  return z.coerce.number(message).int(message).min(least, message).max(most, message);
}

export const MAX_SECONDS = 7 * 86_400;

/** Seconds, from `90`, `5m` or `1h30m`. */
export const duration = z
  .string()
  .max(40)
  .transform((typed) => {
    const parts = /^[\d.]+$/.test(typed) ? [`${typed}s`] : typed.trim().split(/(?<=[a-z]) *(?=\d)/i);
    return parts.reduce((sum, part) => sum + (/[a-z]/i.test(part) ? ms(part as ms.StringValue) / 1000 : NaN), 0);
  })
  .refine(
    (seconds) => seconds >= 0 && seconds <= MAX_SECONDS,
    'expected a duration such as 90s, 5m or 2h, up to 7 days',
  );

/** Bytes, from `512MB`, `4g` or `4GiB`. A bare number could mean any unit, so it is refused. */
export const size = z
  .string()
  .regex(/^(0|\d+(\.\d+)? ?[kmgt]i?b?)$/i, { message: 'expected a size such as 512MB or 4GB', abort: true })
  .transform((typed) => bytes.parse(typed.replace(/i?b?$/i, 'b')) ?? 0);

export const innerPath = text
  .min(1)
  .refine((path) => !path.startsWith('/') && !path.split('/').includes('..'), 'must stay inside the source folder')
  .refine((path) => !path.includes('\n'), 'must be one line');

export const variableName = z.string().regex(/^[A-Za-z_]\w*$/, 'not a valid variable name');
export const variables = z
  .record(
    variableName,
    z.preprocess((input) => input ?? '', text),
  )
  .superRefine((all, context) => {
    for (const [name, value] of Object.entries(all)) {
      const message = `values are taken literally. To extend a variable, write "setup: export ${name}=…"`;
      if (value.match(/(?<=\$\{?)\w+/g)?.includes(name)) context.addIssue({ code: 'custom', path: [name], message });
    }
  });
