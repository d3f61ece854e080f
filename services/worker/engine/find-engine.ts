import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import Docker from 'dockerode';
import * as z from 'zod';
import { messageOf, SetupError } from '../../contract/setup-error.ts';
import { dockerConfigFolder, readDockerConfig } from './docker-config.ts';
import { DockerEngine } from './docker-engine.ts';
import type { Engine } from './engine.ts';

const ANSWER_MS = 10_000;

interface Candidate {
  address: string;
  /** With TLS, the folder of ca.pem, cert.pem and key.pem. */
  certificates?: string;
}

/** Connects to the engine that the `docker` command would use, or else to one at a usual place. */
export async function findEngine(env: NodeJS.ProcessEnv = process.env): Promise<Engine> {
  const tried: string[] = [];
  for (const { address, certificates } of await candidates(env)) {
    try {
      return await DockerEngine.connect(clientFor(address, certificates), address, AbortSignal.timeout(ANSWER_MS));
    } catch (error) {
      tried.push(`  ${address}: ${messageOf(error)}`);
    }
  }
  const remedy = tried.some((line) => line.includes('EACCES'))
    ? 'Add your user to the "docker" group and log in again, or use a rootless engine.'
    : 'Start Docker, or point DOCKER_HOST at it. In a checkout on Debian or Ubuntu, scripts/setup does that.';
  throw new SetupError(['No container engine answered. Tried:', ...tried, remedy].join('\n'));
}

async function candidates(env: NodeJS.ProcessEnv): Promise<Candidate[]> {
  if (env.DOCKER_HOST) {
    const certificates = env.DOCKER_TLS_VERIFY ? env.DOCKER_CERT_PATH || dockerConfigFolder(env) : undefined;
    return [{ address: env.DOCKER_HOST, certificates }];
  }
  const context = env.DOCKER_CONTEXT || (await readDockerConfig(env)).currentContext;
  if (context && context !== 'default') return [await readContext(context, env)];
  const rootless = env.XDG_RUNTIME_DIR
    ? ['docker.sock', 'podman/podman.sock'].map((name) => `${env.XDG_RUNTIME_DIR}/${name}`)
    : [];
  return ['/var/run/docker.sock', ...rootless].map((path) => ({ address: `unix://${path}` }));
}

async function readContext(name: string, env: NodeJS.ProcessEnv): Promise<Candidate> {
  const [folder, id] = [join(dockerConfigFolder(env), 'contexts'), createHash('sha256').update(name).digest('hex')];
  const file = join(folder, 'meta', id, 'meta.json');
  const text = await readFile(file, 'utf8').catch(() => {
    throw new SetupError(`The Docker context "${name}" is selected, but ${file} cannot be read. Set DOCKER_HOST.`);
  });
  const { Endpoints } = z
    .object({ Endpoints: z.object({ docker: z.object({ Host: z.string() }) }) })
    .parse(JSON.parse(text));
  const certificates = join(folder, 'tls', id, 'docker');
  return { address: Endpoints.docker.Host, certificates: existsSync(certificates) ? certificates : undefined };
}

function clientFor(address: string, certificates?: string): Docker {
  if (address.startsWith('unix://'))
    return new Docker({ socketPath: address.slice('unix://'.length), host: undefined });
  // dockerode's ssh transport accepts any host key.
  if (address.startsWith('ssh://'))
    throw new Error('ssh is not supported; run a worker on that host, or forward its socket with ssh -L');
  const { hostname: host, port } = new URL(address.includes('://') ? address : `tcp://${address}`);
  if (!certificates) return new Docker({ host, port: port || 2375 });
  // dockerode itself looks only in DOCKER_CERT_PATH.
  const [ca, cert, key] = ['ca', 'cert', 'key']
    .map((name) => join(certificates, `${name}.pem`))
    .map((path) => (existsSync(path) ? readFileSync(path) : undefined));
  return new Docker({ host, port: port || 2376, protocol: 'https', ca, cert, key });
}
