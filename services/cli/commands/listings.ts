import type { Command } from 'commander';
import { groupBy } from '../../../matrix/group-by.ts';
import { InputError } from '../../../matrix/input-error.ts';
import { specJsonSchema } from '../../../matrix/spec/json-schema.ts';
import { endpoints } from '../../contract/endpoints.ts';
import type { AxisListing } from '../../contract/resources.ts';
import { catalogCheck } from '../catalog-check.ts';
import type { Connect } from '../connection.ts';
import { formatOption, type Formatted, print, printResult } from '../output.ts';
import { type ReportFlags, withReportFlags } from '../reports.ts';
import { runMatrix } from './run.ts';

export function addListings(program: Command, connect: Connect): void {
  const listing = (name: string, description: string): Command =>
    program.command(name).description(description).addOption(formatOption());

  withReportFlags(program.command('toolchains').description('list the axes and their values, or check that they work'))
    .option(
      '--check [filters...]',
      'install each entry, and build and run a small program; filters are AXIS or AXIS=LABELS',
    )
    .option('--no-cache', 'with --check, build and test everything afresh')
    .action(async ({ check, ...flags }: ReportFlags & { check?: true | string[] }) => {
      if (check) {
        process.exitCode = await connect('worker', async (connection) => {
          const file = await catalogCheck(connection.client, check === true ? [] : check);
          return runMatrix(connection, file, { ...flags, allowUnrun: true });
        });
        return;
      }
      if (flags.report || ![undefined, 'terminal', 'json'].includes(flags.format))
        throw new InputError('The list comes as text or JSON. Reports and other formats are for --check.');
      const catalog = await connect('record', ({ client }) => client.call(endpoints.listToolchains));
      printResult(flags, catalog, () => catalog.axes.map(describeAxis).join('\n\n'));
    });

  listing('targets', 'list the built-in recipes').action(async (flags: Formatted) => {
    const recipes = await connect('record', ({ client }) => client.call(endpoints.listTargets));
    printResult(flags, recipes, () =>
      recipes.targets
        .map(({ name, description, uses }) => `${name}\n  ${description}\n  Axes: ${uses.join(', ')}`)
        .join('\n\n'),
    );
  });

  listing('workers', "list a server's workers").action(async (flags: Formatted) => {
    const fleet = await connect('record', ({ client }) => client.call(endpoints.listWorkers));
    const rows = fleet.workers.map(({ name, state, busy, slots, engine, gpus }) => [
      name,
      state,
      `${busy}/${slots}`,
      engine,
      gpus.map(({ model, driver }) => `${model} (${driver})`).join(', '),
    ]);
    printResult(flags, fleet, () => [['WORKER', 'STATE', 'BUSY', 'ENGINE', 'GPUS'], ...rows]);
  });

  listing('schema', 'print the JSON Schema of the matrix file, for editors').action(async () => {
    const { axes } = await connect('record', ({ client }) => client.call(endpoints.listToolchains));
    print(JSON.stringify(specJsonSchema(axes), undefined, 2));
  });
}

function describeAxis({ axis, description, default: fallback, values }: AxisListing): string {
  const groups = groupBy(values, ({ provider, note }) => `[${provider}]${note ? ` ${note}` : ''}`);
  const lines = [...groups].map(([remark, same]) => `  ${same.map(({ label }) => label).join(' ')}  ${remark}`);
  return [`${axis}: ${description}${fallback ? ` (default ${fallback})` : ''}`, ...lines].join('\n');
}
