import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { flags, marks } from '../table/marks.ts';
import { plainLine } from './plain-text.ts';

const ownSymbols = [...Object.values(marks), ...Object.values(flags)]
  .map(({ symbol }) => symbol)
  .filter((symbol) => symbol > '~');
const narrow = new RegExp(`^[ -~─│…·${ownSymbols.join('')}]*$`, 'u');

/** Columns that the text takes in a terminal. Measuring is slow, so ASCII and our own symbols skip it. */
export function widthOf(painted: string): number {
  const text = stripVTControlCharacters(painted);
  return narrow.test(text) ? text.length : stringWidth(text);
}

export function widest(widths: number[]): number {
  return widths.reduce((most, width) => Math.max(most, width), 0);
}

/** One line for each row, with no final newline. The values may be untrusted. */
export function alignColumns(rows: string[][]): string {
  const texts = rows.map((row) => row.map(plainLine));
  const count = widest(texts.map((row) => row.length));
  const widths = Array.from({ length: count }, (_, index) => widest(texts.map((row) => widthOf(row[index] ?? ''))));
  const pad = (text: string, index: number): string => text + ' '.repeat((widths[index] ?? 0) - widthOf(text));
  return texts.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
