import { endpoints } from '../../../contract/endpoints.ts';
import { requireProject } from '../../access/permissions.ts';
import type { Api } from '../../api.ts';
import { makeLock } from '../../runs/make-lock.ts';
import { preview } from '../../runs/preview.ts';
import { readSubmission } from '../../runs/submission-body.ts';
import { storeArchive } from '../../sources/archive.ts';
import type { Route } from '../router.ts';
import { projectName, visibleRun, visibleState } from '../visible.ts';

export function submissionRoutes(route: Route, api: Api): void {
  const { store, intake } = api;

  route(endpoints.uploadSource, async ({ query, token, body, header }) => {
    const project = projectName(query.project);
    requireProject(token, project);
    return { digest: await storeArchive(store.files, project, body, Number(header('content-length'))) };
  });

  route(endpoints.findSource, ({ params, query, token }) => {
    const project = projectName(query.project);
    requireProject(token, project);
    return { stored: store.files.find(project, params.digest) !== undefined };
  });

  route(endpoints.plan, ({ body, query, token }) => preview(api, intake.examine(readSubmission(body, query), token)));

  route(endpoints.lock, async ({ body, query: { update = false, ...options }, token, signal }) => ({
    data: await makeLock(api, intake.examine(readSubmission(body, options), token, true), update, signal),
  }));

  route(endpoints.submitRun, async ({ body, query, token, header }) => {
    return visibleRun(store, token, await intake.submit(readSubmission(body, query), token, header('idempotency-key')));
  });

  route(endpoints.rerun, async ({ params, query, token }) => {
    const id = await intake.rerun(visibleState(store, token, params.id), token, query.noCache);
    return visibleRun(store, token, id);
  });
}
