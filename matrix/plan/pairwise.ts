import type { Axes } from '../result.ts';

const NONE = new Uint32Array();

/** For each combination, a number for each of its values and for each of its pairs of values. */
function numberPairs(combinations: Axes[]): { pairsOf: Uint32Array[]; count: number } {
  const values = new Map<string, Map<string, { id: number; pairs: Map<number, number> }>>();
  let valueCount = 0;
  let count = 0;
  const pairsOf = combinations.map((axes) => {
    const own = Object.entries(axes).map(([axis, label]) => {
      const labels = values.get(axis) ?? new Map<string, { id: number; pairs: Map<number, number> }>();
      const value = labels.get(label) ?? { id: valueCount++, pairs: new Map<number, number>() };
      values.set(axis, labels.set(label, value));
      return value;
    });
    const numbers: number[] = [];
    for (const { id, pairs } of own) {
      // A value paired with itself stands for the single value.
      for (const other of own) {
        if (other.id < id) continue;
        if (!pairs.has(other.id)) pairs.set(other.id, count++);
        numbers.push(pairs.get(other.id) ?? 0);
      }
    }
    return Uint32Array.from(numbers);
  });
  return { pairsOf, count };
}

/**
 * A small subset, in the original order, that holds every value and every pair of values that `combinations` holds.
 * Covering-array libraries generate their own rows; here the allowed rows are given, so this is a greedy set cover.
 */
export function coverPairs(combinations: Axes[]): Axes[] {
  const { pairsOf, count } = numberPairs(combinations);
  const covers = new Uint32Array(count);
  const add = (pairs: Iterable<number>, amount: number): void => {
    for (const pair of pairs) covers[pair] = (covers[pair] ?? 0) + amount;
  };

  // A gain only falls, so a row is looked at again only when its last known gain is the best left.
  const byGain: number[][] = [];
  for (const [row, pairs] of pairsOf.entries()) (byGain[pairs.length] ??= []).push(row);
  const chosen = new Set<number>();
  for (let best = byGain.length - 1; best > 0; best--) {
    for (const row of byGain[best] ?? []) {
      const pairs = pairsOf[row] ?? NONE;
      const gain = pairs.reduce((sum, pair) => sum + Number(covers[pair] === 0), 0);
      if (gain < best) (byGain[gain] ??= []).push(row);
      else {
        chosen.add(row);
        add(pairs, 1);
      }
    }
  }

  for (const row of chosen) {
    const pairs = pairsOf[row] ?? NONE;
    if (pairs.some((pair) => covers[pair] === 1)) continue;
    chosen.delete(row);
    add(pairs, -1);
  }
  // A matrix with no axes still has its one cell.
  return chosen.size === 0 ? combinations.slice(0, 1) : combinations.filter((_, row) => chosen.has(row));
}
