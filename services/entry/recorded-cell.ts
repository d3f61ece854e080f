import { InputError } from '../../matrix/input-error.ts';
import type { Cell } from '../../matrix/result.ts';
import type { TestTask } from '../../matrix/tasks/task.ts';
import { cellId } from '../cli/lookup.ts';
import { bodyStream } from '../contract/body-stream.ts';
import { cellEndpoints, type CellInputs } from '../contract/cell-endpoints.ts';
import { endpoints } from '../contract/endpoints.ts';
import type { Origin } from '../worker/cell/fetched-cell.ts';
import { connect } from './connect.ts';

export interface RecordedCell extends CellInputs {
  result: Cell & { project: string };
  origin: Origin;
}

/** Lends what the server, or this home, has on record for a cell. */
export function withRecordedCell<T>(typed: string, use: (cell: RecordedCell) => Promise<T>): Promise<T> {
  return connect('record', async ({ client }) => {
    const params = { id: await cellId(client, typed) };
    const [result, inputs] = await Promise.all([
      client.call(endpoints.getCell, { params }),
      client.call(cellEndpoints.cellInputs, { params }),
    ]);
    const origin: Origin = {
      readBase: async () => bodyStream(await client.open(cellEndpoints.cellBase, { params })),
      readBlob: async (digest) =>
        bodyStream(await client.open(cellEndpoints.cellFile, { params: { ...params, digest } })),
    };
    return use({ ...inputs, result, origin });
  });
}

/** The test that `--test` names, or the first. */
export function chosenTest({ tests }: CellInputs, wanted: string | true): TestTask {
  const test = tests.find(({ name }) => wanted === true || name === wanted);
  if (test) return test;
  if (tests.length === 0) throw new InputError('The cell has no test that can run.');
  throw new InputError(`The cell has no test "${wanted}". It has ${tests.map(({ name }) => name).join(', ')}.`);
}
