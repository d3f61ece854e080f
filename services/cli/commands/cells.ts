import { createWriteStream, existsSync } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import { InputError } from '../../../matrix/input-error.ts';
import { plainText } from '../../../matrix/reports/plain-text.ts';
import { bodyStream } from '../../contract/body-stream.ts';
import { cellEndpoints } from '../../contract/cell-endpoints.ts';
import { endpoints } from '../../contract/endpoints.ts';
import type { Connect } from '../connection.ts';
import { cellId } from '../lookup.ts';
import { formatOption, type Formatted, note, printResult } from '../output.ts';

export const CELL_ARGUMENT = ['<cell>', "a cell's id, or its number in the newest run"] as const;

export function addCells(program: Command, connect: Connect): void {
  program
    .command('logs')
    .description("print a cell's log")
    .argument(...CELL_ARGUMENT)
    .option('--follow', 'keep printing until the cell ends')
    .addOption(formatOption())
    .action((typed: string, flags: Formatted & { follow?: boolean }) =>
      connect('record', async ({ client }) => {
        const id = await cellId(client, typed);
        const response = await client.open(endpoints.cellLog, {
          params: { id },
          query: { follow: flags.follow },
          patient: flags.follow,
        });
        if (flags.format === 'json') return printResult(flags, { id, log: await response.text() }, () => '');
        await pipeline(bodyStream(response).setEncoding('utf8').map(plainText), process.stdout, { end: false });
      }),
    );

  program
    .command('cell')
    .description("print a cell's full record")
    .argument(...CELL_ARGUMENT)
    .addOption(formatOption())
    .action((typed: string, flags: Formatted) =>
      connect('record', async ({ client }) => {
        const params = { id: await cellId(client, typed) };
        const [{ history: _history, ...cell }, inputs] = await Promise.all([
          client.call(endpoints.getCell, { params }),
          client.call(cellEndpoints.cellInputs, { params }),
        ]);
        printResult(flags, { ...cell, inputs }, () => stringify(cell, { lineWidth: 0 }));
      }),
    );

  program
    .command('artifact')
    .description("download one of a cell's artifacts")
    .argument(...CELL_ARGUMENT)
    .argument('<path>', 'as the result lists it')
    .option('-o, --output <file>', "by default the artifact's name, which must be free")
    .action((typed: string, path: string, { output }: { output?: string }) =>
      connect('record', async ({ client }) => {
        if (!output && existsSync(basename(path)))
          throw new InputError(`${basename(path)} is here already. --output names a file to write, or to write over.`);
        const response = await client.open(endpoints.cellArtifact, {
          params: { id: await cellId(client, typed) },
          query: { path },
        });
        await pipeline(
          bodyStream(response),
          createWriteStream(output ?? basename(path), { flags: output ? 'w' : 'wx', mode: 0o755 }),
        );
        note(`Wrote ${output ?? basename(path)}`);
      }),
    );
}
