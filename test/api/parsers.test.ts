import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../matrix/input-error.ts';
import { readSubmission } from '../../services/api/runs/submission-body.ts';
import { AddressGuard } from '../../services/api/sources/address-guard.ts';
import { authorizationFor, readCredentials } from '../../services/api/sources/credentials.ts';
import { findPackage } from '../../services/api/sources/debian-index.ts';
import { submoduleAddress } from '../../services/api/sources/git-address.ts';
import { mangled, YAML_SIGNS } from '../support/mangled.ts';
import { webHost } from '../support/source-hosts.ts';

const settings = { seed: 1, numRuns: 300 };
const anyText = fc.string({ unit: 'grapheme' });
const ADDRESS_SIGNS = ['/', '../', ':', '@', '::', '%2f', '\\', '-', 'file://', 'ssh://', '.git'];

/** What `read` gives, or nothing if it refuses its input. Any other error fails the test. */
async function unlessRefused<T>(read: () => T | Promise<T>) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

it('a submission carries any texts unchanged', () => {
  const property = fc.property(anyText, anyText, fc.boolean(), (spec, lock, verify) => {
    const submission = { spec, lock, options: { verify } };
    expect(readSubmission(JSON.stringify(submission), {})).toEqual(submission);
  });
  fc.assert(property, settings);
});

it('a mangled submission is refused, or gives a text to plan', async () => {
  const body = JSON.stringify({
    spec: { name: 'a' },
    lock: 'version: 1',
    options: { noCache: true, paths: { a: 'b' } },
  });
  const property = fc.asyncProperty(mangled(body, YAML_SIGNS), async (text) => {
    expect((await unlessRefused(() => readSubmission(text, {})))?.spec ?? '').toBeTypeOf('string');
  });
  await fc.assert(property, settings);
});

it("a submitter's submodule is refused or on the web, however its address is written", async () => {
  const addresses = ['../lib.git', 'git@code.example:team/lib.git', 'https://code.example/lib', '/srv/lib'];
  const property = fc.asyncProperty(fc.oneof(...addresses.map((each) => mangled(each, ADDRESS_SIGNS))), async (url) => {
    const found = await unlessRefused(() => submoduleAddress('https://code.example/team/a', url, new AddressGuard([])));
    expect(found ?? 'https://').toMatch(/^https?:\/\//i);
  });
  await fc.assert(property, settings);
});

it('a credential reads back whatever its secret holds, and goes only to addresses under its prefix', () => {
  const secret = fc.string({ unit: 'grapheme', minLength: 1 });
  const property = fc.property(
    secret,
    mangled('https://code.example/team/lib.git', ADDRESS_SIGNS),
    (typed, address) => {
      const credentials = readCredentials([`a=https://ci:${encodeURIComponent(typed)}@code.example/team`]);
      expect(credentials[0]?.authorization).toBe(`Basic ${Buffer.from(`ci:${typed}`).toString('base64')}`);
      const url = URL.parse(address);
      if (url && authorizationFor(credentials, url))
        expect(url.origin + url.pathname).toMatch(/^https:\/\/code\.example\/team(\.git)?(\/|$)/);
    },
  );
  fc.assert(property, settings);
});

it("a mangled Debian index is refused, or gives the package's own tarball with a whole hash", async () => {
  const stanza = (name: string, digit: string) =>
    `Package: ${name}\nVersion: 1:2.0-3\nDirectory: pool/${name}\nChecksums-Sha256:\n ${digit.repeat(64)} 9 ${name}_2.0.orig.tar.gz\n`;
  const whole = [stanza('solver-data', '1'), stanza('solver', '2')].join('\n');
  let index = whole;
  const host = await webHost((_, response) => response.end(gzipSync(index)));
  const find = () =>
    findPackage(host.url, 'trixie', 'solver', { credentials: [], signal: new AbortController().signal });
  expect(await find()).toMatchObject({ version: '2.0', tarballs: [{ file: 'pool/solver/solver_2.0.orig.tar.gz' }] });
  const property = fc.asyncProperty(mangled(whole, [' ', ':', '\n\n', '.orig-a', '.debian']), async (text) => {
    index = text;
    const [main] = (await unlessRefused(find))?.tarballs ?? [];
    if (main) expect(main).toMatchObject({ folder: '', sha256: expect.stringMatching(/^(?!1{64})[0-9a-f]{64}$/i) });
  });
  await fc.assert(property, { ...settings, numRuns: 60 });
});
