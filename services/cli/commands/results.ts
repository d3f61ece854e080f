import type { Command } from 'commander';
import { compareRuns } from '../../../matrix/compare/compare.ts';
import { renderComparison } from '../../../matrix/compare/render.ts';
import { describeCombination, hasEnded, type RunSummary } from '../../../matrix/result.ts';
import { markOf, marks } from '../../../matrix/table/marks.ts';
import { EXIT } from '../../../matrix/verdict/exit-code.ts';
import { endpoints } from '../../contract/endpoints.ts';
import type { Connect } from '../connection.ts';
import { cellNumber, currentProject, newestRun, runOrBranch } from '../lookup.ts';
import { formatOption, type Formatted, print, printResult } from '../output.ts';
import { type ReportFlags, withReportFlags, writeReports } from '../reports.ts';

interface Scoped {
  project?: string;
}

export function addResults(program: Command, connect: Connect): void {
  const scoped = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--project <name>', 'by default that of the matrix file here, or any');

  withReportFlags(scoped('table', "print a run's table").argument('[run]', 'by default the newest')).action(
    (id: string | undefined, flags: ReportFlags & Scoped) =>
      connect('record', async ({ client }) => {
        await writeReports(
          await client.call(endpoints.getRun, { params: { id: id ?? (await newestRun(client, flags.project)) } }),
          flags,
        );
      }),
  );

  scoped('cells', "list a run's cells, with their numbers")
    .argument('[run]', 'by default the newest')
    .addOption(formatOption())
    .action((id: string | undefined, flags: Formatted & Scoped) =>
      connect('record', async ({ client }) => {
        const params = { id: id ?? (await newestRun(client, flags.project)) };
        const { cells } = await client.call(endpoints.getRun, { params });
        printResult(flags, { cells }, () => [
          ['CELL', 'COMBINATION', 'RESULT', 'CAUSE'],
          // A number means a cell of the newest run that `logs` would choose.
          ...cells.map((cell) => [
            id || flags.project ? cell.id : cellNumber(cell),
            describeCombination(cell),
            marks[markOf(cell)].word,
            cell.cause ?? '',
          ]),
        ]);
      }),
    );

  scoped('runs', 'list recent runs')
    .addOption(formatOption())
    .action((flags: Formatted & Scoped) =>
      connect('record', async ({ client }) => {
        const page = await client.call(endpoints.listRuns, { query: { project: await currentProject(flags.project) } });
        printResult(flags, page, () => [
          ['RUN', 'PROJECT', 'STARTED', 'BRANCH', 'STATUS', 'CELLS'],
          ...page.runs.map(rowOf),
        ]);
      }),
    );

  scoped('cancel', 'cancel a run')
    .argument('[run]', 'by default the newest that has not ended')
    .addOption(formatOption())
    .action((given: string | undefined, flags: Formatted & Scoped) =>
      connect('record', async ({ client }) => {
        const id = given ?? (await newestRun(client, flags.project, (run) => !hasEnded(run), 'unfinished run'));
        const run = await client.call(endpoints.cancelRun, { params: { id } });
        printResult(flags, run, () =>
          run.status === 'cancelled' ? `Run ${id} is cancelled.` : `Run ${id} had already finished.`,
        );
      }),
    );

  scoped('diff', 'compare two runs; exit 1 if there are regressions')
    .argument('[baseline]', 'a run or a branch; by default the baseline of the run, or the run before it')
    .argument('[run]', 'by default the newest')
    .addOption(formatOption('markdown'))
    .action(
      (
        given: string | undefined,
        id: string | undefined,
        flags: { format: 'terminal' | 'markdown' | 'json' } & Scoped,
      ) =>
        connect('record', async ({ client }) => {
          const run = await client.call(endpoints.getRun, {
            params: { id: id ?? (await newestRun(client, flags.project)) },
          });
          const isEarlier = (other: RunSummary): boolean =>
            other.status === 'finished' && other.createdAt < run.createdAt;
          const baseline = given ?? run.baseline ?? (await newestRun(client, run.name, isEarlier, 'earlier run'));
          const comparison = compareRuns(await runOrBranch(client, baseline, run.name), run);
          print(renderComparison(comparison, flags.format));
          process.exitCode = comparison.regressions.length > 0 ? EXIT.failed : EXIT.ok;
        }),
    );
}

function rowOf({ id, name, createdAt, branch = '', status, exitCode, counts }: RunSummary): string[] {
  const cells = Object.entries(counts).map(([kind, count]) => `${count} ${kind}`);
  return [
    id,
    name,
    createdAt.slice(0, 16).replace('T', ' '),
    branch,
    exitCode === null ? status : `${status} (${exitCode})`,
    cells.join(', '),
  ];
}
