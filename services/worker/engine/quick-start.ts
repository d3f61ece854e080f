import { buffer } from 'node:stream/consumers';
import type Docker from 'dockerode';
import { pack } from 'tar-stream';
import { shareWork } from '../../../matrix/memoize.ts';
import { putFiles, startContainer } from './docker-container.ts';
import type { Container, ContainerSpec } from './engine.ts';

const VOLUME = 'compatrix-hosts';

/**
 * Before release 28, Docker runs its own large program twice to set up even an empty network, which is half the cost
 * of a container. With networking off, the runtime makes the same loopback, and only /etc/hosts is missing.
 * So that file is kept in a volume, and mounted from there.
 */
export class QuickStart {
  private readonly writing = new Map<string, Promise<void>>();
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
        await shareWork(this.writing, hostname, () => this.writeHosts(image, hostname));
        return quickly();
      });
    } catch {
      // If this works, the engine allows no such mount.
      const container = await startContainer(this.docker, spec, signal);
      this.refused = true;
      return container;
    }
  }

  /** Nothing of the image may run here: it could leave a link to any file of the host, which Docker would then mount. */
  private async writeHosts(image: string, hostname: string): Promise<void> {
    const tar = pack();
    tar.entry(
      { name: hostname },
      `127.0.0.1\tlocalhost\n::1\tlocalhost ip6-localhost ip6-loopback\n127.0.0.1\t${hostname}\n`,
    );
    tar.finalize();
    await putFiles(this.docker, image, VOLUME, await buffer(tar));
  }
}
