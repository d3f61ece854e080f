import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type Docker from 'dockerode';
import * as z from 'zod';
import { registryLogin } from './docker-config.ts';
import { startContainer, sweepContainers } from './docker-container.ts';
import { LABEL } from './docker-options.ts';
import { startSession } from './docker-session.ts';
import type { Container, ContainerSpec, Engine, EngineInfo, Image, OwnImage, Volume } from './engine.ts';
import { QuickStart } from './quick-start.ts';
import type { Session, SessionSpec } from './session.ts';
import { plainly, unless } from './status-code.ts';

/** Podman puts a host before each name. */
const OWN_IMAGE = /^(localhost\/|docker\.io\/)?compatrix\/(pinned|base):/;

const infoSchema = z.object({
  NCPU: z.number(),
  MemTotal: z.number(),
  DockerRootDir: z.string().default(''),
  Runtimes: z.record(z.string(), z.unknown()).nullish(),
});
const taggedSchema = z.object({
  Size: z.number(),
  // From API 1.44 it is left out for an image that states none.
  Created: z.string().default('1970-01-01'),
  Metadata: z.object({ LastTagTime: z.string() }).partial().nullish(),
});
const progressSchema = z.object({
  error: z.string().optional(),
  errorDetail: z.object({ message: z.string() }).optional(),
});

export class DockerEngine implements Engine {
  private constructor(
    private readonly docker: Docker,
    readonly info: EngineInfo,
    private readonly quickStart?: QuickStart,
  ) {}

  static async connect(docker: Docker, address: string, abortSignal: AbortSignal): Promise<DockerEngine> {
    // dockerode takes these options, though its types do not say so.
    const options = [{ abortSignal }] as unknown as [];
    const [version, info] = await Promise.all([docker.version(...options), docker.info(...options)]);
    const { NCPU: cores, MemTotal: memory, Runtimes, DockerRootDir } = infoSchema.parse(info);
    const product = version.Components.some(({ Name }) => Name.includes('Podman')) ? 'Podman' : 'Docker';
    const local = address.startsWith('unix://');
    const name = `${product} ${version.Version} at ${address}`;
    return new DockerEngine(
      docker,
      { name, arch: version.Arch, cores, memory, local, runtimes: Object.keys(Runtimes ?? {}) },
      product === 'Docker' && parseInt(version.Version) < 28 ? new QuickStart(docker, DockerRootDir) : undefined,
    );
  }

  async ping(): Promise<void> {
    await this.docker.ping();
  }

  start(spec: ContainerSpec, signal?: AbortSignal): Promise<Container> {
    return (this.quickStart?.start(spec, signal) ?? startContainer(this.docker, spec, signal)).catch(plainly);
  }

  enter({ id }: Container, spec: SessionSpec): Promise<Session> {
    return startSession(this.docker.getContainer(id), spec);
  }

  sweep(): Promise<void> {
    return sweepContainers(this.docker);
  }

  async image(name: string): Promise<Image | undefined> {
    const found = await this.docker.getImage(name).inspect().catch(unless(404));
    return (
      found && {
        id: found.Id,
        arch: found.Architecture,
        layers: found.RootFS.Layers ?? [],
        env: found.Config?.Env ?? [],
        digests: found.RepoDigests ?? [],
      }
    );
  }

  async pull(name: string): Promise<void> {
    // Without a tag, the engine would pull every tag.
    const tagged = /[:@][^/]*$/.test(name) ? name : `${name}:latest`;
    await completion(await this.docker.pull(tagged, { authconfig: await registryLogin(name) }).catch(plainly));
  }

  async tag(image: string, name: string): Promise<void> {
    await this.docker.getImage(image).tag(splitName(name));
  }

  async importImage(tar: Readable, name: string, env: string[] = []): Promise<void> {
    // Docker reads each as a line of a Dockerfile. Podman only takes the outer quotes off.
    const escaped = (value: string): string =>
      this.info.name.startsWith('Podman') ? value : value.replace(/["$\\]/g, '\\$&');
    const changes = env.map((pair) =>
      pair.replace(/^([^=]*)=(.*)$/s, (_, key: string, value: string) => `ENV ${key}="${escaped(value)}"`),
    );
    const broken = new AbortController();
    tar.on('error', (error) => broken.abort(error));
    const options = { ...splitName(name), changes, abortSignal: broken.signal };
    await completion(await this.docker.importImage(tar, options));
  }

  async saveImage(name: string): Promise<Readable> {
    return (await this.docker.getImage(name).get()) as Readable;
  }

  async loadImage(tar: Readable): Promise<void> {
    await completion(await this.docker.loadImage(tar));
  }

  async ownImages(): Promise<OwnImage[]> {
    const names = (await this.docker.listImages())
      .flatMap(({ RepoTags }) => RepoTags ?? [])
      .filter((name) => OWN_IMAGE.test(name));
    const describe = async (name: string): Promise<OwnImage[]> => {
      const found = await this.docker.getImage(name).inspect().catch(unless(404));
      if (!found) return [];
      const { Size, Created, Metadata } = taggedSchema.parse(found);
      const taggedAt = Math.max(Date.parse(Created), Date.parse(Metadata?.LastTagTime ?? Created));
      return [{ name: name.slice(name.lastIndexOf('compatrix/')), id: found.Id, bytes: Size, taggedAt }];
    };
    return (await Promise.all(names.map(describe))).flat();
  }

  removeImage(name: string): Promise<boolean> {
    return unlessInUse(this.docker.getImage(name).remove());
  }

  async volumes(): Promise<Volume[]> {
    const { Volumes } = await this.docker.listVolumes({ filters: { label: [LABEL] } });
    const listed = z.array(z.object({ Name: z.string(), CreatedAt: z.string() })).parse(Volumes ?? []);
    return listed.map(({ Name, CreatedAt }) => ({ name: Name, createdAt: Date.parse(CreatedAt) }));
  }

  removeVolume(name: string): Promise<boolean> {
    return unlessInUse(this.docker.getVolume(name).remove());
  }
}

async function unlessInUse(removal: Promise<unknown>): Promise<boolean> {
  return (
    (await removal
      .catch(unless(404))
      .then(() => true)
      .catch(unless(409))) ?? false
  );
}

function splitName(name: string): { repo: string; tag: string } {
  const colon = name.lastIndexOf(':');
  return { repo: name.slice(0, colon), tag: name.slice(colon + 1) };
}

/** The engine reports a failed pull or import inside a successful response, which dockerode does not notice. */
async function completion(progress: NodeJS.ReadableStream): Promise<void> {
  for await (const line of createInterface({ input: progress, crlfDelay: Infinity })) {
    const { error, errorDetail } = progressSchema.parse(JSON.parse(line || '{}'));
    if (error ?? errorDetail) throw new Error(errorDetail?.message ?? error);
  }
}
