import { truncateSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { cappedCommand, longNamed, refusal, startCappedServer, tarHeader, tarOfMany } from '../support/capped.ts';
import { projectWith } from '../support/cli.ts';
import { oversizedMatrices, oversizedYaml, SMALL } from '../support/oversized.ts';

const MB = 2 ** 20;
const GB = 2 ** 30;
const LOCK = 'version: 1\n';

describe('a server with a heap of 256 MB refuses by name, and goes on', async () => {
  const { post, upload, url, headers } = await startCappedServer();

  it.each(oversizedMatrices)('a matrix file with %s', async (_, text, words) => {
    expect(await post('/v1/runs', text)).toMatchObject(refusal(400, words));
  });

  it.each(oversizedYaml)('a lock file with %s', async (_, text, words) => {
    const answer = await post('/v1/runs', JSON.stringify({ spec: SMALL, lock: LOCK + text }));
    expect(answer).toMatchObject(refusal(400, words));
    expect(answer.detail).toMatch(/^compatrix\.lock:\d+: /);
  });

  it.each([4 * MB + 1, 100 * MB])('a body of %i bytes', async (size) => {
    expect(await post('/v1/runs', Buffer.alloc(size, '#'))).toMatchObject(refusal(413, 'limit of 4 MB'));
  });

  it('a small body that inflates to 1 GB', async () => {
    const body = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MB, '#'))));
    expect(await post('/v1/runs', body, { 'content-encoding': 'gzip' })).toMatchObject(refusal(413, 'limit of 4 MB'));
  });

  it.each([2 * GB + 1, 2 ** 50])('an upload that announces %i bytes, before it is sent', async (size) => {
    const sending = request(`${url}/v1/sources?project=limits`, {
      method: 'POST',
      headers: { ...headers, 'content-length': size },
    });
    const answer = await new Promise((resolve) =>
      sending.on('response', (response) => resolve(json(response))).flushHeaders(),
    );
    sending.destroy();
    expect(answer).toMatchObject(refusal(413, 'limit of 2 GB'));
  });

  it.each([8 * GB + 1, 60 * GB])('an archive that announces a file of %i bytes', async (size) => {
    expect(await upload(gzipSync(tarHeader('large', size)))).toMatchObject(refusal(413, 'limit of 8 GB'));
  });

  it('a small archive whose links unpack to 1 TB', async () => {
    const file = Buffer.concat([tarHeader('0', 16 * MB), Buffer.alloc(16 * MB)]);
    const archive = tarOfMany(2 ** 16, (index) => (index === 0 ? file : tarHeader(String(index), 0, '1', '0')));
    expect(await upload(archive)).toMatchObject(refusal(413, 'limit of 8 GB'));
  });

  it('an archive whose names imply a million folders', async () => {
    const archive = tarOfMany(1000, (index) => longNamed(`${index}/${'a/'.repeat(1000)}file`));
    expect(await upload(archive)).toMatchObject(refusal(413, 'limit of 64 MB'));
  });
});

describe('the command, with the same heap, exits 2 and names the limit', () => {
  const refuses = async (cwd: string, words: string) =>
    expect(await cappedCommand(['plan'], cwd)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });

  it.each(oversizedMatrices.filter(([what]) => /^10\^12 cells with|^150,000 levels/.test(what)))(
    'for a matrix file with %s',
    (_, text, words) => refuses(projectWith(text), words),
  );

  it.each(oversizedYaml.filter(([what]) => what === '10^9 merges'))('for a lock file with %s', (_, text, words) =>
    refuses(projectWith(SMALL, { 'compatrix.lock': LOCK + text }), words),
  );

  it.each([
    ['compatrix.lock', '4 MB'],
    ['data.bin', 'limit of 2 GB'],
  ])('for a %s of 1 TB', (name, words) => {
    const cwd = projectWith(SMALL, { [name]: '' });
    truncateSync(join(cwd, name), 2 ** 40);
    return refuses(cwd, words);
  });
});
