import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { startOwnEngine } from '../../test/support/own-engine.ts';

export async function timed<T>(work: () => Promise<T>): Promise<{ seconds: number; result: T }> {
  await execa('sync');
  const started = performance.now();
  const result = await work();
  return { seconds: (performance.now() - started) / 1000, result };
}

/** The median of five timings. */
export async function median(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < 5) times.push((await timed(work)).seconds);
  return times.sort((a, b) => a - b)[2] ?? NaN;
}

export function printRow(work: string, theirs: number, ours: number, unit = 's'): void {
  const shown = (figure: number): string => `${figure.toFixed(figure < 10 ? 2 : 1)} ${unit}`;
  console.log(`| ${work} | ${shown(theirs)} | ${shown(ours)} | ${(theirs / ours).toFixed(1)}x |`);
}

export const scratch: string = mkdtempSync(join(tmpdir(), 'compatrix-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function newFolder(): string {
  return mkdtempSync(join(scratch, 'f-'));
}

export interface Bench {
  env: Record<string, string>;
  /** Gigabytes in the engine and the home, beyond the images that it started with. */
  disk(): Promise<number>;
}

/** Lends an empty engine and an empty home, and removes them afterwards. */
export async function withEmptyEngine<T>(use: (bench: Bench) => Promise<T>): Promise<T> {
  const own = await startOwnEngine();
  const home = newFolder();
  const used = async (): Promise<number> => {
    const { stdout } = await execa('du', ['-sxc', '--block-size=1', own.data, home]);
    return parseInt(stdout.split('\n').at(-1) ?? '') / 1e9;
  };
  const before = await used();
  try {
    return await use({
      env: { ...own.env, COMPATRIX_HOME: home, COMPATRIX_GPUS: 'none' },
      disk: async () => (await used()) - before,
    });
  } finally {
    await own.remove();
  }
}
