import { InputError } from '../../matrix/input-error.ts';
import type { Run, RunSummary } from '../../matrix/result.ts';
import { ApiError, type Client } from '../contract/client.ts';
import { endpoints } from '../contract/endpoints.ts';
import { findMatrixFile, readMatrixFile } from './matrix-file.ts';

/** The project named on the command line, or that of the matrix file in this folder, or none. */
export async function currentProject(given?: string): Promise<string | undefined> {
  return given ?? (findMatrixFile() && (await readMatrixFile().catch(() => undefined))?.spec.name);
}

export async function newestRun(
  client: Client,
  given?: string,
  wanted: (run: RunSummary) => boolean = () => true,
  kind = 'run',
): Promise<string> {
  const project = await currentProject(given);
  const run = (await client.call(endpoints.listRuns, { query: { project } })).runs.find(wanted);
  if (!run) throw new InputError(`There is no ${kind}${project ? ` of ${project}` : ''}.`);
  return run.id;
}

/** `name` is a run's id, or a branch of `project`. */
export async function runOrBranch(client: Client, name: string, project: string): Promise<Run> {
  return client.call(endpoints.getRun, { params: { id: name } }).catch(async (error: unknown) => {
    if (!(error instanceof ApiError && error.problem.status === 404)) throw error;
    const response = await client.open(endpoints.projectTable, { params: { name: project }, query: { branch: name } });
    return (await response.json()) as Run;
  });
}

export function cellNumber({ id }: { id: string }): string {
  return id.slice(id.lastIndexOf('-') + 1);
}

/** A cell's id, or just its number for a cell of the newest run. */
export async function cellId(client: Client, typed: string): Promise<string> {
  return /^\d+$/.test(typed) ? `${await newestRun(client)}-${typed}` : typed;
}
