import { hostname } from 'node:os';
import type { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import type Docker from 'dockerode';
import { createOptions, LABEL, lockLabel } from './docker-options.ts';
import type { Container, ContainerSpec } from './engine.ts';
import { unless } from './status-code.ts';

const OWNER = `${hostname()}/${process.pid}`;
const ABANDONED_SECONDS = 60;

export async function startContainer(
  docker: Docker,
  spec: ContainerSpec,
  signal?: AbortSignal,
  hostsFile?: string,
): Promise<Container> {
  const container = await createHoldingLocks(docker, createOptions(spec, OWNER, hostsFile), spec.locks ?? [], signal);
  const exit = container.wait({ condition: 'removed' }).then(({ StatusCode }: { StatusCode: number }) => StatusCode);
  let ended = false;
  const settled = exit.then(
    () => (ended = true),
    () => undefined,
  );
  let socket: Duplex | undefined;
  const remove = async (): Promise<void> => {
    socket?.destroy();
    if (ended) return;
    // 404 and 409 mean that it is removing itself. Any other failure means that the engine is away, and with it the container.
    await container
      .remove({ force: true, v: true })
      .catch(unless(404, 409))
      .then(
        () => settled,
        () => undefined,
      );
  };
  try {
    socket = await attach(docker, container.id);
    // A container that ends before it has read its input says why through its output and exit code.
    socket.on('error', () => undefined);
    signal?.throwIfAborted();
    await container.start();
  } catch (error) {
    await remove();
    throw error;
  }
  const diskUsage = async (): Promise<number> => {
    const [listed] = await docker.listContainers({ size: true, filters: { id: [container.id] } });
    return (listed as { SizeRw?: number } | undefined)?.SizeRw ?? 0;
  };
  return { id: container.id, input: socket, output: withoutFrames(socket), gone: exit, diskUsage, remove };
}

/** Unpacks an archive into a volume, through a container that never starts. */
export async function putFiles(docker: Docker, image: string, volume: string, tar: Buffer): Promise<void> {
  const mount = { volume, target: '/compatrix-files', writable: true };
  const spec = { image, command: ['false'], user: '0', purpose: `Writing to ${volume}`, mounts: [mount] };
  const container = await createHoldingLocks(docker, createOptions(spec, OWNER), []);
  await container.putArchive(tar, { path: mount.target }).finally(() => container.remove({ v: true }));
}

/** With an empty body: dockerode's own `attach` sends its options as one, and an engine may pass that on as input. */
function attach({ modem }: Docker, id: string): Promise<Duplex> {
  const path = `/containers/${id}/attach?stream=1&stdin=1&stdout=1&stderr=1&`;
  const request = {
    path,
    method: 'POST',
    hijack: true,
    isStream: true,
    file: Buffer.alloc(0),
    statusCodes: { 404: 'no such container' },
  };
  return new Promise((resolve, reject) =>
    modem.dial(request, (error, socket) => (error ? reject(error) : resolve(socket as Duplex))),
  );
}

/** A lock is a label. Whoever finds no rival after creating its container holds it; on a tie, both step back. */
async function createHoldingLocks(
  docker: Docker,
  options: Docker.ContainerCreateOptions,
  locks: string[],
  signal?: AbortSignal,
): Promise<Docker.Container> {
  const holders = async (): Promise<Docker.ContainerInfo[]> => {
    const lists = locks.map((lock) => docker.listContainers({ all: true, filters: { label: [lockLabel(lock)] } }));
    return (await Promise.all(lists)).flat().filter(({ State }) => State !== 'dead');
  };
  for (;;) {
    signal?.throwIfAborted();
    const rivals = await holders();
    if (rivals.length === 0) {
      // Given plain options, dockerode copies them all into the URL as well.
      const request = { _query: {}, _body: options };
      const container = await docker.createContainer(request as Docker.ContainerCreateOptions);
      if ((await holders()).every(({ Id }) => Id === container.id)) return container;
      await container.remove({ force: true, v: true });
    }
    await removeAbandoned(docker, rivals);
    await setTimeout(100 + Math.random() * 300, undefined, { signal });
  }
}

export async function sweepContainers(docker: Docker): Promise<void> {
  await removeAbandoned(docker, await docker.listContainers({ all: true, filters: { label: [`${LABEL}.owner`] } }));
}

/** A running container ends with its owner. One that is not running after all this time has lost its owner. */
async function removeAbandoned(docker: Docker, containers: Docker.ContainerInfo[]): Promise<void> {
  const isAbandoned = ({ State, Created }: Docker.ContainerInfo): boolean =>
    ['created', 'exited', 'dead'].includes(State) && Date.now() / 1000 - Created > ABANDONED_SECONDS;
  await Promise.all(
    containers.filter(isAbandoned).map(({ Id }) => docker.getContainer(Id).remove({ v: true }).catch(unless(404, 409))),
  );
}

/** Strips the eight-byte headers. dockerode's own way ignores backpressure and recurses once per frame. */
export async function* withoutFrames(
  stream: AsyncIterable<Buffer>,
  onErrorOutput?: (data: Buffer) => void,
): AsyncGenerator<Buffer> {
  let header = Buffer.alloc(0);
  let remaining = 0;
  let isError = false;
  for await (const chunk of stream) {
    const parts: Buffer[] = [];
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + (remaining || 8 - header.length));
      at += part.length;
      if (remaining > 0) {
        if (isError && onErrorOutput) onErrorOutput(part);
        else parts.push(part);
        remaining -= part.length;
        continue;
      }
      header = Buffer.concat([header, part]);
      if (header.length === 8)
        [isError, remaining, header] = [header[0] === 2, header.readUInt32BE(4), Buffer.alloc(0)];
    }
    if (parts.length > 0) yield Buffer.concat(parts);
  }
}
