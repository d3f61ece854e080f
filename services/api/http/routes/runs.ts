import { setTimeout } from 'node:timers/promises';
import { InputError } from '../../../../matrix/input-error.ts';
import { hasEnded } from '../../../../matrix/result.ts';
import { duration } from '../../../../matrix/spec/forms.ts';
import { endpoints } from '../../../contract/endpoints.ts';
import type { Token } from '../../../contract/resources.ts';
import { mayRead } from '../../access/permissions.ts';
import type { Api } from '../../api.ts';
import { Refusal } from '../../refusal.ts';
import { reportOf } from '../report.ts';
import type { Route } from '../router.ts';
import { projectName, visibleRun, visibleState } from '../visible.ts';

const LONGEST_WAIT_SECONDS = 3600;
const KEEP_ALIVE_MS = 15_000;
/** Changes that come faster than this are sent together. */
const GATHER_MS = 25;

export function runRoutes(route: Route, api: Api): void {
  const { store, lifecycle } = api;

  route(endpoints.listRuns, ({ query, token }) => {
    const projects =
      query.project === undefined
        ? token?.projects
        : [projectName(query.project)].filter((name) => mayRead(token, name));
    const runs = store.runs.list({ ...query, projects, limit: query.limit + 1 });
    return { runs: runs.slice(0, query.limit), next: runs.length > query.limit ? runs.at(-2)?.id : undefined };
  });

  route(endpoints.getRun, async ({ params: { id }, query, token, signal }) => {
    const until = Date.now() + waitSeconds(query.wait) * 1000;
    while (!hasEnded(visibleState(store, token, id).summary) && Date.now() < until && !signal.aborted) {
      await Promise.all([lifecycle.changed(id), setTimeout(GATHER_MS)]);
    }
    return visibleRun(store, token, id);
  });

  route(endpoints.runEvents, ({ params: { id }, token, header, signal }) => {
    visibleState(store, token, id);
    return { data: events(api, token, id, Number(header('last-event-id')) || 0, signal) };
  });

  route(endpoints.runTable, ({ params, query, token }) => reportOf(visibleRun(store, token, params.id), query));

  route(endpoints.runSpec, ({ params: { id }, token }) => {
    visibleState(store, token, id);
    return { data: store.runs.inputs(id).spec };
  });

  route(endpoints.runSources, ({ params: { id }, token }) => {
    const { source, paths } = visibleState(store, token, id).terms;
    return { source, paths };
  });

  route(endpoints.cancelRun, ({ params: { id }, token }) => {
    const { summary } = visibleState(store, token, id);
    if (token?.pullRequests && !summary.pullRequest)
      throw new Refusal(403, 'A token for pull requests can cancel only their runs.');
    if (!hasEnded(summary)) lifecycle.cancel(id);
    return visibleRun(store, token, id);
  });
}

function waitSeconds(wait = '0'): number {
  const seconds = wait === '' || wait === 'true' ? LONGEST_WAIT_SECONDS : duration.safeParse(wait).data;
  if (seconds === undefined) throw new InputError('Bad query: wait takes seconds, or a duration such as 10m.');
  return Math.min(seconds, LONGEST_WAIT_SECONDS);
}

async function* events(
  { store, lifecycle }: Api,
  token: Token | undefined,
  id: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  let [sent, sentAt] = [after, 0];
  while (!signal.aborted) {
    const { summary, revision } = visibleState(store, token, id);
    if (revision > sent || hasEnded(summary) || Date.now() - sentAt > KEEP_ALIVE_MS) {
      for (const cell of store.cells.of(id, sent)) yield `event: cell\ndata: ${JSON.stringify(cell)}\n\n`;
      yield `event: run\nid: ${revision}\ndata: ${JSON.stringify(summary)}\n\n`;
      if (hasEnded(summary)) return;
      [sent, sentAt] = [revision, Date.now()];
      await setTimeout(GATHER_MS);
    } else await lifecycle.changed(id);
  }
}
