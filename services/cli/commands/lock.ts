import { writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import type { Command } from 'commander';
import { readLock } from '../../../matrix/lock/lock-file.ts';
import { endpoints } from '../../contract/endpoints.ts';
import type { Connect } from '../connection.ts';
import { readMatrixFile } from '../matrix-file.ts';
import { formatOption, type Formatted, note, printResult } from '../output.ts';
import { submissionOf } from '../submission.ts';

export function addLock(program: Command, connect: Connect): void {
  program
    .command('lock')
    .description('pin every package, base and remote source of a matrix in a lock file')
    .argument('[file]', 'the matrix file, or its folder')
    .option('--update', 'resolve everything anew, instead of keeping what is pinned')
    .addOption(formatOption())
    .action(async (given: string | undefined, flags: Formatted & { update?: boolean }) => {
      const file = await readMatrixFile(given);
      // An update also replaces a lock file that cannot be read, such as one with merge conflicts.
      const body = submissionOf(flags.update ? { ...file, lock: undefined } : file, {});
      const text = await connect('worker', async ({ client }) =>
        (await client.open(endpoints.lock, { body, query: { update: flags.update }, patient: true })).text(),
      );
      const changed = text !== file.lock?.replaceAll('\r\n', '\n');
      if (changed) await writeFile(file.lockPath, text);
      const path = relative('.', file.lockPath);
      const lock = readLock(text);
      for (const sentence of lock.unpinned ?? []) note(sentence);
      printResult(flags, { path, changed, ...lock }, () => (changed ? `Wrote ${path}` : `${path} is up to date`));
    });
}
