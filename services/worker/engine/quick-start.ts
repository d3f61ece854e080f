import type Docker from 'dockerode';
import { shareWork } from '../../../matrix/memoize.ts';
import { startContainer } from './docker-container.ts';
import type { Container, ContainerSpec } from './engine.ts';

const VOLUME = 'compatrix-hosts';
const COPY_HOSTS = 'cp /etc/hosts "/hosts/$1" && mv "/hosts/$1" "/hosts/$0"';

/**
 * Before release 28, Docker runs its own large program twice to set up even an empty network, which is half the cost
 * of a container. With networking off, the runtime makes the same loopback, and only /etc/hosts is missing.
 * So Docker's file is kept in a volume, and mounted from there.
 */
export class QuickStart {
  private readonly copying = new Map<string, Promise<void>>();
  private refused = false;

  constructor(
    private readonly docker: Docker,
    private readonly dataRoot: string,
  ) {}

  async start(spec: ContainerSpec, signal?: AbortSignal): Promise<Container> {
    const { image, hostname, network } = spec;
    if (this.refused || network || !hostname) return startContainer(this.docker, spec, signal);
    const quickly = (): Promise<Container> =>
      startContainer(this.docker, spec, signal, `${this.dataRoot}/volumes/${VOLUME}/_data/${hostname}`);
    try {
      return await quickly().catch(async () => {
        signal?.throwIfAborted();
        await shareWork(this.copying, hostname, () => this.copyHosts(image, hostname));
        return quickly();
      });
    } catch {
      // If this works, the engine allows no such mount.
      const container = await startContainer(this.docker, spec, signal);
      this.refused = true;
      return container;
    }
  }

  private async copyHosts(image: string, hostname: string): Promise<void> {
    const container = await startContainer(this.docker, {
      image,
      hostname,
      user: '0',
      purpose: 'Keeping /etc/hosts',
      command: ['bash', '-p', '-c', COPY_HOSTS, hostname, crypto.randomUUID()],
      mounts: [{ volume: VOLUME, target: '/hosts', writable: true }],
    });
    await container.gone.finally(() => container.remove());
  }
}
