import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { expect } from 'vitest';
import { compatrix, startServer } from './cli.ts';
import { folderWith } from './folders.ts';

const HEAP_CAP = '--max-old-space-size=256';
/** The heap's cap does not count buffers, so the whole process is measured too. */
const MOST_RESIDENT_MB = 512;
const WRITE_PEAK = `process.on('exit', () => require('fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS)))`;

/** The real server with a small heap. Each `post` checks that it is still well afterwards. */
export async function startCappedServer() {
  const { child, url, token } = await startServer(['--no-worker'], { env: { NODE_OPTIONS: HEAP_CAP } });
  const headers = { authorization: `Bearer ${token}` };
  const expectWell = async () => {
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
    const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))![1];
    expect(Number(kilobytes) / 1024).toBeLessThan(MOST_RESIDENT_MB);
  };
  const post = async (path: string, body: any, more = {}) => {
    const response = await fetch(url + path, {
      method: 'POST',
      headers: { ...headers, ...more },
      body,
      duplex: 'half',
    } as RequestInit);
    const answer = { status: response.status, ...((await response.json()) as object) } as any;
    await expectWell();
    return answer;
  };
  return { url, headers, post, expectWell, upload: (body: unknown) => post('/v1/sources?project=limits', body) };
}

/** The real command with the same small heap, and within the same bound. */
export async function cappedCommand(args: string[], cwd: string) {
  const folder = folderWith({ 'peak.cjs': WRITE_PEAK });
  const result = await compatrix(args, { cwd, env: { NODE_OPTIONS: `${HEAP_CAP} --require ${folder}/peak.cjs` } });
  expect(Number(readFileSync(join(folder, 'peak'), 'utf8')) / 1024).toBeLessThan(MOST_RESIDENT_MB);
  return result;
}

export function refusal(status: number, words: string) {
  return { status, detail: expect.stringContaining(words) };
}

/** A member's header. Its size is only a claim, and `type` is tar's letter. */
export function tarHeader(name: string, size = 0, type = '0', target = '') {
  const header = Buffer.alloc(512);
  const fields = {
    0: name,
    100: '0000644',
    124: size.toString(8).padStart(12, '0'),
    148: ' '.repeat(8),
    156: type,
    157: target,
    257: 'ustar\x0000',
  };
  for (const [offset, value] of Object.entries(fields)) header.write(value, Number(offset));
  header.write(
    `${header
      .reduce((a, b) => a + b, 0)
      .toString(8)
      .padStart(6, '0')}\0`,
    148,
  );
  return header;
}

/** A member with a name too long for its header. */
export function longNamed(name: string) {
  const size = Buffer.byteLength(name) + 1;
  const text = Buffer.alloc(Math.ceil(size / 512) * 512);
  text.write(name);
  return Buffer.concat([tarHeader('long', size, 'L'), text, tarHeader('short')]);
}

/** A compressed tar that is made while it is sent. */
export function tarOfMany(count: number, member: (index: number) => Buffer) {
  function* blocks() {
    for (let first = 0; first < count; first += 500)
      yield Buffer.concat(Array.from({ length: Math.min(500, count - first) }, (_, index) => member(first + index)));
    yield Buffer.alloc(1024);
  }
  return Readable.from(blocks()).pipe(createGzip({ level: 1 }));
}
