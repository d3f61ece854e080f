import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { Client } from '../../services/contract/client.ts';
import { endpoints } from '../../services/contract/endpoints.ts';
import { followRun } from '../../services/contract/follow-run.ts';
import { SERVER_FILE } from '../../services/entry/commands/worker.ts';
import { packFiles } from '../../services/worker/script.ts';
import { report, startScriptedWorker } from '../../test/support/scripted-worker.ts';
import { BIN } from './contender.ts';
import { median, newFolder, printRow, timed } from './measure.ts';

const numbers = (count: number): string[] => Array.from({ length: count }, (_, index) => String(index));

/** The API at 10,000 cells against 1,000, each on a new server. Its worker has no engine, and fails one build in ten. */
export async function scale(): Promise<void> {
  const [small, large] = [await serveCells(1000), await serveCells(10_000)];
  console.log('\n| the API | 10,000 cells | 1,000 cells | ratio |\n|---|---|---|---|');
  for (const [work, figure] of Object.entries(large))
    printRow(work, figure, small[work] ?? NaN, work.includes('memory') ? 'MB' : 's');
}

async function serveCells(count: number): Promise<Record<string, number>> {
  const home = newFolder();
  const server = execa('node', [BIN, 'serve', '--port=0', '--no-worker'], {
    env: { COMPATRIX_HOME: home },
    reject: false,
  });
  while (!existsSync(join(home, SERVER_FILE)) && server.exitCode === null) await setTimeout(100);
  const {
    URL: url = '',
    REDIS_URL: redis = '',
    TOKEN: token = '',
  } = JSON.parse(readFileSync(join(home, SERVER_FILE), 'utf8')) as Record<string, string>;
  const failure = {
    stage: 'link' as const,
    cause: 'unknown',
    evidence: 'undefined reference',
    advice: 'Read the log.',
  };
  const worker = await startScriptedWorker(
    { url, redis, token },
    ({ environment }) => report(environment.variables.A === '3' ? { failure } : {}),
    { slots: 8 },
  );
  try {
    const client = new Client(url, readFileSync(join(home, 'admin-token'), 'utf8').trim());
    const { digest: source } = await client.call(endpoints.uploadSource, {
      query: { project: 'scale' },
      body: new Uint8Array(await packFiles({ a: '' })),
    });
    const matrix = { cuda: ['12.6', '13.0'], compiler: 'gcc-12', 'env.A': numbers(10), 'env.B': numbers(count / 20) };
    const body = {
      spec: JSON.stringify({ name: 'scale', matrix, targets: { app: { build: 'make' } } }),
      options: { source },
    };
    const submit = await timed(() => client.call(endpoints.submitRun, { body }));
    const params = { id: submit.result.id };
    const run = await timed(async () => {
      for await (const update of followRun(client, params.id)) worker.tasks.length = update.cells.length = 0;
    });
    const table = (format: string): Promise<number> =>
      median(async () => (await client.open(endpoints.runTable, { params, query: { format } })).text());
    const tables = {
      'table as JSON': await table('json'),
      'table for a terminal': await table('terminal'),
      'table as HTML': await table('html'),
    };
    const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))?.[1]) / 1024;
    return { submit: submit.seconds, 'schedule and record': run.seconds, ...tables, 'peak memory': peak };
  } finally {
    await worker.vanish();
    server.kill();
    await server;
  }
}
