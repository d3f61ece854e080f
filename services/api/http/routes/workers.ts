import { limits, theLimit } from '../../../../matrix/limits.ts';
import { isCellTask } from '../../../../matrix/tasks/task.ts';
import { workerEndpoints as endpoints } from '../../../contract/worker-endpoints.ts';
import type { Api } from '../../api.ts';
import { EVERYONE } from '../../record/answers.ts';
import { atMost } from '../../sources/archive.ts';
import type { Route } from '../router.ts';
import { storedFile } from '../stored-file.ts';

export function workerRoutes(route: Route, { store, attempts }: Api): void {
  const { files, logs } = store;

  route(endpoints.heartbeat, ({ params, body }) => attempts.heartbeat(params.id, body));

  route(endpoints.claim, ({ params, body }) => attempts.claim(params.id, body.worker));

  route(endpoints.appendLog, async ({ params, query, body }) => {
    await logs.write(attempts.current(params.id).job.attempt, query.offset, body);
    return {};
  });

  route(endpoints.readBlob, ({ params: { id, digest } }) => {
    const { task, project = EVERYONE } = attempts.current(id);
    const own = isCellTask(task)
      ? [...task.environment.sources.map((source) => source.digest), task.kind === 'test' && task.output]
      : [];
    return storedFile(own.includes(digest) ? files.find(project, digest) : undefined);
  });

  route(endpoints.uploadOutput, async ({ params, body }) => {
    const { project = EVERYONE } = attempts.current(params.id);
    const output = atMost(body, limits.outputBytes, `The build's output is larger than ${theLimit('outputBytes')}.`);
    return { digest: await files.put(project, output) };
  });

  route(endpoints.finish, ({ params, body }) => {
    attempts.finish(params.id, body);
    return {};
  });

  route(endpoints.findBase, ({ params }) => ({ stored: store.baseImage(params.content) !== undefined }));

  route(endpoints.uploadBase, async ({ params, body }) => {
    await store.putBaseImage(params.content, body);
    return {};
  });

  route(endpoints.readBase, ({ params }) => storedFile(store.baseImage(params.content)));
}
