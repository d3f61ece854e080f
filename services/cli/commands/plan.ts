import type { Command } from 'commander';
import type { Preview } from '../../../matrix/plan/preview.ts';
import { alignColumns } from '../../../matrix/reports/columns.ts';
import { describeCombination } from '../../../matrix/result.ts';
import { endpoints } from '../../contract/endpoints.ts';
import type { Connect } from '../connection.ts';
import { readMatrixFile } from '../matrix-file.ts';
import { formatOption, type Formatted, printResult } from '../output.ts';
import { pathDigests, submissionOf } from '../submission.ts';

export function addPlan(program: Command, connect: Connect): void {
  program
    .command('plan')
    .description('check a matrix and show what a run would do')
    .argument('[file]', 'the matrix file, or its folder')
    .option('--skip-predicted', 'leave out cells that are predicted to fail')
    .addOption(formatOption())
    .action(async (given: string | undefined, flags: Formatted & { skipPredicted?: boolean }) => {
      const file = await readMatrixFile(given);
      const preview = await connect('record', async (connection) => {
        const body = submissionOf(file, {
          paths: await pathDigests(connection, file, false),
          skipPredicted: flags.skipPredicted,
        });
        return connection.client.call(endpoints.plan, { body });
      });
      printResult(flags, preview, () => describe(preview));
    });
}

function describe({ name, cells, untested, builds, toolchains }: Preview): string {
  const rows = cells.map((cell, index) => [
    String(index + 1),
    describeCombination(cell),
    [cell.buildReused && 'build reused', cell.predicted && `predicted to fail: ${cell.predicted.reason}`]
      .filter(Boolean)
      .join('; '),
  ]);
  const absent = toolchains.filter(({ installed }) => !installed).map(({ axis, label }) => `${axis} ${label}`);
  const figures = {
    Cells: cells.length,
    'Distinct builds': builds,
    'Cells with a build to reuse': cells.filter(({ buildReused }) => buildReused).length,
    'Predicted to fail': cells.filter(({ predicted }) => predicted).length,
    'Left untested': untested.length,
    'To install': absent.join(', ') || 'nothing',
  };
  return [
    `Plan for ${name}`,
    alignColumns(rows),
    alignColumns(Object.entries(figures).map(([title, value]) => [title, String(value)])),
  ].join('\n\n');
}
