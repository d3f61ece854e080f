import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { registryLogin } from '../../services/worker/engine/docker-config.ts';
import { withoutFrames } from '../../services/worker/engine/docker-container.ts';
import { createOptions } from '../../services/worker/engine/docker-options.ts';
import { findEngine } from '../../services/worker/engine/find-engine.ts';
import { fakeEngine, frame } from '../support/fake-engine.ts';
import { atEnd, folderWith } from '../support/folders.ts';

const configOf = (config: object, more = {}) => ({
  DOCKER_CONFIG: folderWith({ 'config.json': JSON.stringify(config), ...more }),
});

test('output survives any framing and any cutting into chunks', async () => {
  const frames = fc.array(fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)));
  const property = fc.asyncProperty(frames, fc.integer({ min: 1, max: 30 }), async (parts, size) => {
    const wire = Buffer.concat(parts.map((part) => frame(part)));
    const chunks = Array.from({ length: Math.ceil(wire.length / size) }, (_, i) =>
      wire.subarray(i * size, (i + 1) * size),
    );
    expect(await buffer(withoutFrames(Readable.from(chunks)))).toEqual(Buffer.concat(parts));
  });
  await fc.assert(property, { seed: 1 });
});

test("a container without a lease gets no GPU, even from NVIDIA's images and default runtime", () => {
  const { Env, HostConfig } = createOptions({ image: 'i', command: ['c'], user: '1', purpose: 'build' }, 'owner');
  expect(Env).toEqual(['NVIDIA_VISIBLE_DEVICES=void']);
  expect([HostConfig?.Devices, HostConfig?.DeviceRequests]).toEqual([undefined, undefined]);
});

describe('finding the engine', () => {
  test("Docker's current context is followed", async () => {
    const { path } = await fakeEngine(() => ({}));
    const meta = `contexts/meta/${createHash('sha256').update('lab').digest('hex')}/meta.json`;
    const env = configOf(
      { currentContext: 'lab' },
      { [meta]: JSON.stringify({ Endpoints: { docker: { Host: `unix://${path}` } } }) },
    );
    expect((await findEngine(env)).info.name).toBe(`Docker 28.0.0 at unix://${path}`);
  });

  test("an engine behind TLS is reached with a context's certificates, or those in Docker's folder", async () => {
    const cwd = folderWith();
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=engine';
    execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], { cwd, stdio: 'pipe' });
    const [cert, key] = ['cert', 'key'].map((name) => readFileSync(join(cwd, name)));
    const server = createServer({ cert, key, ca: cert, requestCert: true }, (await fakeEngine(() => ({}))).app);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    atEnd(() => server.close().closeAllConnections());
    const Host = `tcp://127.0.0.1:${(server.address() as any).port}`;
    const pems = (folder: string) => ({
      [`${folder}/ca.pem`]: cert,
      [`${folder}/cert.pem`]: cert,
      [`${folder}/key.pem`]: key,
    });

    const id = createHash('sha256').update('lab').digest('hex');
    const meta = { [`contexts/meta/${id}/meta.json`]: JSON.stringify({ Endpoints: { docker: { Host } } }) };
    const byContext = configOf({ currentContext: 'lab' }, { ...meta, ...pems(`contexts/tls/${id}/docker`) });
    const byVariables = { DOCKER_HOST: Host, DOCKER_TLS_VERIFY: 'yes' };
    for (const env of [byContext, { ...byVariables, ...configOf({}, pems('.')) }])
      expect((await findEngine(env)).info.name).toContain(Host);
    await expect(findEngine({ ...byVariables, ...configOf({}) })).rejects.toThrow(/self.signed certificate/);
  });

  test('a context that is gone is named', async () => {
    await expect(findEngine(configOf({ currentContext: 'lab' }))).rejects.toThrow('context "lab"');
  });

  test('a dead socket is named, with what to do', async () => {
    const DOCKER_HOST = `unix://${join(folderWith(), 'none.sock')}`;
    await expect(findEngine({ DOCKER_HOST })).rejects.toThrow(/none.sock.*ENOENT.*Start Docker/s);
  });
});

describe('pulling', () => {
  test('a failure inside a successful response is a failure', async () => {
    const { engine, app } = await fakeEngine(() => ({}));
    app.post('/images/create', (_, res) =>
      res.end('{"status":"Pulling"}\r\n{"errorDetail":{"message":"disk full"}}\r\n'),
    );
    await expect(engine.pull('site/base:1')).rejects.toThrow('disk full');
  });

  test('a name without a tag pulls one tag only', async () => {
    const { engine, app } = await fakeEngine(() => ({}));
    app.post('/images/create', (req, res) => res.status(404).json({ message: `no tag ${req.query.tag as string}` }));
    await expect(engine.pull('site.example:5000/base')).rejects.toThrow(/^no tag latest$/);
  });

  test.each([
    ['debian:trixie', 'hub'],
    ['nvidia/cuda:13.0.0-devel-ubuntu24.04', 'hub'],
    ['site.example:5000/team/base:1', 'site'],
    ['site.example/team/base:1', undefined],
  ])('%s gets the login of its own registry and no other', async (image, username) => {
    const login = (name: string) => ({ auth: Buffer.from(`${name}:pass:word`).toString('base64') });
    const env = configOf({
      auths: { 'https://index.docker.io/v1/': login('hub'), 'site.example:5000': login('site') },
    });
    expect(await registryLogin(image, env)).toEqual(
      username && expect.objectContaining({ username, password: 'pass:word' }),
    );
  });

  test("a helper's login wins over an old one in the file, and a helper that has none is passed over", async () => {
    const helper = `#!/bin/sh
      case $(cat) in site.example | https://index.docker.io/v1/) echo '{"Username": "new", "Secret": "s"}' ;; *) exit 1 ;; esac`;
    const auths = { 'site.example': { auth: btoa('old:s') }, 'public.example': {} };
    const config = configOf({ auths, credsStore: 'site' }, { 'docker-credential-site': helper });
    chmodSync(join(config.DOCKER_CONFIG, 'docker-credential-site'), 0o755);
    const userFor = async (image: string) =>
      (await registryLogin(image, { ...config, PATH: `${config.DOCKER_CONFIG}:${process.env.PATH}` }))?.username;
    expect(await Promise.all(['site.example/a', 'debian', 'public.example/a'].map(userFor))).toEqual([
      'new',
      'new',
      undefined,
    ]);
  });
});

test('an image that states no time of creation is listed for eviction', async () => {
  const { engine, app } = await fakeEngine(() => ({}));
  app.get('/images/json', (_, res) => res.json([{ RepoTags: ['compatrix/pinned:1'] }]));
  expect(await engine.ownImages()).toEqual([{ name: 'compatrix/pinned:1', id: 'image', bytes: 1, taggedAt: 0 }]);
});
