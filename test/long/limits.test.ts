import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { describe, expect, it } from 'vitest';
import { longNamed, refusal, startCappedServer, tarHeader, tarOfMany } from '../support/capped.ts';
import { largestMatrices, sparseMatrix, times } from '../support/oversized.ts';

const MB = 2 ** 20;
const STORED = { status: 201, digest: expect.stringMatching(/^[0-9a-f]{64}$/) };
const upload = async (archive: unknown) => (await startCappedServer()).upload(archive);

/** gzip takes one stream after another as one, so 16 MB are compressed once. */
const zeros = gzipSync(Buffer.alloc(16 * MB));
const gigabytesOfZeros = (count: number) => Array<Buffer>(count * 64).fill(zeros);

describe('a server with a heap of 256 MB', () => {
  it.each(largestMatrices)('answers a matrix file with %s', async (_, text, outcome) => {
    const answer = await (await startCappedServer()).post('/v1/plans', text);
    if (typeof outcome === 'string') expect(answer).toMatchObject(refusal(400, outcome));
    else expect(answer.cells).toHaveLength(outcome);
  });

  it.each([
    ['20,000 cells with 100,000 tests', largestMatrices[0]![1]],
    ['20,000 cells that share no value', sparseMatrix],
  ])('takes a run of %s, and gives its table in each format', async (_, text) => {
    const { url, headers, post, upload, expectWell } = await startCappedServer();
    const { digest } = await upload(tarOfMany(1, () => tarHeader('Makefile')));
    const { id } = await post(`/v1/runs?source=${digest}`, text);
    expect((await post(`/v1/runs/${id}/cancel`, '')).counts.cancelled).toBe(20_000);
    for (const format of ['json', 'terminal', 'markdown', 'html', 'csv', 'junit']) {
      const response = await fetch(`${url}/v1/runs/${id}/table?format=${format}`, { headers });
      expect([format, response.status, (await response.text()).length > 20_000]).toEqual([format, 200, true]);
      await expectWell();
    }
  });

  it.each([
    ['files', '0'],
    ['folders', '5'],
    ['links', '2'],
  ])('stores an archive of 500,000 %s', async (_, type) => {
    const member = (index: number) =>
      tarHeader(`solver-1.0/some/longer/path/of-a-usual-length-${index}`, 0, type, type === '2' ? 'target' : '');
    expect(await upload(tarOfMany(499_996, member))).toMatchObject(STORED);
  });

  it.each([500_001, 1_000_000])('refuses an archive of %i files', async (count) => {
    const archive = tarOfMany(count, (index) => tarHeader(`file-${index}`));
    expect(await upload(archive)).toMatchObject(refusal(413, 'limit of 500,000 files'));
  });

  it('refuses an archive whose names are padded to 400 MB', async () => {
    const archive = tarOfMany(100_000, (index) => longNamed(`${'./'.repeat(1950)}a-file-with-the-number-${index}`));
    expect(await upload(archive)).toMatchObject(refusal(413, 'limit of 64 MB'));
  });

  it('refuses 100 MB that unpack to 100 files of 1 GB', async () => {
    const files = times(100, (index) => [gzipSync(tarHeader(String(index), 1024 * MB)), ...gigabytesOfZeros(1)]);
    expect(await upload(Readable.from(files.flat()))).toMatchObject(refusal(413, 'limit of 8 GB'));
  });

  it('refuses 100 MB that unpack to 100 GB of padding', async () => {
    expect(await upload(Readable.from(gigabytesOfZeros(100)))).toMatchObject(refusal(400, 'limit of 8 GB'));
  });

  it('refuses an upload that passes 2 GB without having announced it', async () => {
    const chunks = Array<Buffer>(2049).fill(Buffer.alloc(MB));
    expect(await upload(Readable.from(chunks))).toMatchObject(refusal(413, 'limit of 2 GB'));
  });

  it("refuses a token's requests past 12,000 in a minute, and still answers others", async () => {
    const { url, headers, expectWell } = await startCappedServer();
    const ask = async () => (await fetch(`${url}/v1/projects`, { headers })).json() as Promise<any>;
    const refused = (await pLimit(16).map(times(15_000, Number), ask)).filter(({ status }) => status);
    expect(refused).toHaveLength(3000);
    expect(refused[0]).toMatchObject(refusal(429, 'limit of 12,000 requests a minute'));
    await expectWell();
  });
});
