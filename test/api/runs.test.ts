import { describe, expect, it } from 'vitest';
import { failure, report, scriptedWorker, startApi } from '../support/api.ts';
import { eventually } from '../support/cli.ts';
import { never, oneCell, twoCompilers as spec } from '../support/specs.ts';

const withGcc14 = (task: any) => task.environment.toolchains.some(({ label }: any) => label === 'gcc-14');

describe('a run', () => {
  it('builds and tests each cell, and computes the exit code', async () => {
    const server = await startApi();
    await scriptedWorker(server, (task) => (withGcc14(task) ? failure('link') : report()));
    expect(await server.run(spec())).toMatchObject({
      name: 'solver',
      status: 'finished',
      exitCode: 1,
      cells: [
        { axes: { compiler: 'gcc-12' }, status: 'passed', reused: false, tests: [{ name: 'check', status: 'passed' }] },
        {
          axes: { compiler: 'gcc-14' },
          status: 'failed',
          stage: 'link',
          tests: [{ name: 'check', status: 'not-run' }],
        },
      ],
    });
  });

  it('accepts a known failure only for its cause, and reports one that now passes', async () => {
    const server = await startApi();
    await scriptedWorker(server, (task) => (withGcc14(task) ? failure('compile', 'header-not-found') : report()));
    const known = (cause: string, compiler = 'gcc-14') => spec({ 'known-failures': [{ where: { compiler }, cause }] });
    expect((await server.run(known('header-not-found'))).exitCode).toBe(0);
    expect((await server.run(known('library-not-found'))).exitCode).toBe(1);
    expect((await server.run(known('header-not-found', 'gcc'))).cells[0]).toMatchObject({
      status: 'passed',
      unexpectedPass: true,
    });
  });

  it('does not let a known failure of one test excuse another', async () => {
    const server = await startApi();
    await scriptedWorker(server, (task) => (task.kind === 'test' ? failure('run') : report()));
    const tests = ['a', 'b'].map((name) => ({ name, run: name }));
    const known = (...names: string[]) => ({
      ...oneCell({ tests }),
      'known-failures': names.map((test) => ({ test })),
    });
    expect((await server.run(known('a'))).exitCode).toBe(1);
    expect((await server.run(known('a', 'b'))).exitCode).toBe(0);
  });

  it('takes the matrix file itself under any content type, and keeps versions as typed', async () => {
    const server = await startApi();
    const digest = await server.upload('x');
    const yaml = `name: x\nmatrix: {cuda: [12.0], env.N: [1.10]}\ntargets: {a: {source: {digest: ${digest}}, build: make}}`;
    const json = `{"spec": {"name": "x", "matrix": {"cuda": [12.0], "env.N": [1.10]}, "targets": {"a": {"source": {"digest": "${digest}"}, "build": "make"}}}}`;
    for (const [type, body] of [
      ['application/x-www-form-urlencoded', yaml],
      ['text/yaml', yaml],
      ['application/json', json],
    ]) {
      const { body: run } = await server.http.post('/v1/runs').set('content-type', type!).send(body).expect(201);
      expect(run.cells[0].axes).toEqual({ cuda: '12.0', 'env.N': '1.10' });
    }
  });

  it('is refused as a problem that names the line and the nearest choice', async () => {
    const server = await startApi();
    const response = await server.http
      .post('/v1/runs')
      .send('name: x\nmatrix:\n  compilr: gcc-14\ntargets: {a: {build: make}}')
      .expect(400);
    expect(response.type).toBe('application/problem+json');
    expect(response.body.errors).toEqual([
      { file: 'compatrix.yaml', line: 3, message: expect.stringContaining('"compiler"?') },
    ]);
    expect((await server.http.get('/v1/runs')).body.runs).toEqual([]);
  });

  it('is refused past the size limit', async () => {
    const server = await startApi();
    const { body } = await server.http
      .post('/v1/runs')
      .send('#'.repeat(5 * 2 ** 20))
      .expect(413);
    expect(body.detail).toContain('4 MB');
  });

  it('never reads a path on the server', async () => {
    const server = await startApi();
    const { body } = await server.http
      .post('/v1/runs')
      .send({ spec: oneCell({ source: { path: server.home } }) })
      .expect(400);
    expect(body.detail).toContain('Upload');
  });

  it('is not started twice under one idempotency key', async () => {
    const server = await startApi();
    const options = { source: await server.upload('solver') };
    const post = (body: object) => server.http.post('/v1/runs').set('idempotency-key', 'job-1').send(body);
    const [first, second] = await Promise.all([post({ spec: spec(), options }), post({ spec: spec(), options })]);
    expect([first.status, second.status, second.body.id]).toEqual([201, 201, first.body.id]);
    await post({ spec: spec(), options: { ...options, noCache: true } }).expect(422);
  });

  it("supersedes only its own branch's unfinished runs", async () => {
    const server = await startApi();
    const runs = [];
    for (const options of [{ branch: 'a' }, { branch: 'b' }, { branch: 'a', pullRequest: true }])
      runs.push(await server.submit(spec(), options));
    await server.submit(spec(), { branch: 'a', supersede: true });
    expect(runs.map(({ id }) => server.api.store.runs.read(id)?.status)).toEqual(['cancelled', 'queued', 'queued']);
  });

  it('shares a build in flight with another run, and stops it only when neither needs it', async () => {
    const server = await startApi();
    const attempts: string[] = [];
    const worker = await scriptedWorker(server, (_, { id }) => (attempts.push(id), never()));
    const runs = [await server.submit(oneCell()), await server.submit(oneCell())];
    await eventually(() =>
      expect(runs.map(({ id }) => server.api.store.runs.read(id)?.cells[0]?.status)).toEqual(['running', 'running']),
    );
    const { body } = await server.http.post(`/v1/runs/${runs[0]!.id}/cancel`).expect(200);
    expect(body).toMatchObject({ status: 'cancelled', exitCode: 3, cells: [{ status: 'cancelled' }] });
    expect(server.api.dispatcher.tasks).toHaveLength(1);
    await server.http.post(`/v1/runs/${runs[1]!.id}/cancel`).expect(200);
    await eventually(() => expect(worker.aborted).toContain(attempts[0]));
    expect(worker.tasks).toHaveLength(1);
  });

  it('streams each verdict as an event, and resumes after the last event seen', async () => {
    const server = await startApi();
    await scriptedWorker(server);
    const { id } = await server.submit(spec());
    const { text } = await server.http.get(`/v1/runs/${id}/events`).expect('content-type', /event-stream/);
    const cells = [...text.matchAll(/^event: cell\ndata: (.*)/gm)].map(([, json]) => JSON.parse(json!));
    expect(cells.filter(({ status }) => status === 'passed')).toHaveLength(2);
    const last = [...text.matchAll(/^id: (\d+)/gm)].at(-1)![1]!;
    const resumed = await server.http.get(`/v1/runs/${id}/events`).set('last-event-id', last);
    expect(resumed.text).not.toContain('event: cell');
    expect(resumed.text).toContain('"status":"finished"');
  });

  it('goes on after a restart, without repeating what had ended', async () => {
    const before = await startApi();
    await scriptedWorker(before, (task) => (withGcc14(task) ? never() : report()));
    const run = await before.submit(spec());
    await eventually(() => expect(before.api.store.runs.read(run.id)?.counts).toEqual({ passed: 1, running: 1 }));
    await before.close();

    const after = await startApi({ HOME: before.home, WORKER_TIMEOUT: '3s' });
    const worker = await scriptedWorker(after);
    expect(await after.finished(run)).toMatchObject({ exitCode: 0, counts: { passed: 2 } });
    expect(worker.tasks.map(withGcc14)).toEqual([true, true]);
  });

  it('is listed in pages, newest first', async () => {
    const server = await startApi();
    const ids = [];
    for (let count = 0; count < 3; count++) ids.unshift((await server.submit(spec())).id);
    const first = (await server.http.get('/v1/runs?limit=2')).body;
    const second = (await server.http.get(`/v1/runs?limit=2&before=${first.next}`)).body;
    expect([...first.runs, ...second.runs].map(({ id }) => id)).toEqual(ids);
    expect(second.next).toBeUndefined();
  });

  it('is one of fifty that are submitted and watched at once, with no failure', async () => {
    const server = await startApi();
    await scriptedWorker(server);
    const watch = async (index: number) => {
      const { id } = await server.submit(spec({ name: `project-${index}` }));
      await server.http.get(`/v1/runs/${id}/events`).expect(200);
      return (await server.finished({ id })).exitCode;
    };
    expect(await Promise.all(Array.from({ length: 50 }, (_, index) => watch(index)))).toEqual(Array(50).fill(0));
  }, 90_000);
});
