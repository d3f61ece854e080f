import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import type { Base } from '../../../matrix/catalog/schema.ts';
import { CELL_USER } from '../../../matrix/cell/environment-script.ts';
import { digestOf } from '../../../matrix/digest.ts';
import { shareWork } from '../../../matrix/memoize.ts';
import { type BasePin, basePinSchema } from '../../../matrix/tasks/pins.ts';
import { messageOf } from '../../contract/setup-error.ts';
import type { Engine, Image } from '../engine/engine.ts';
import { PermanentFault } from '../permanent-fault.ts';
import { runScript } from '../script.ts';
import type { ScriptOutput } from '../script-events.ts';
import type { WorkerSettings } from '../settings.ts';
import { siteFiles } from '../site.ts';
import { bootstrappedBase, obtainImage } from './images.ts';

const factsSchema = basePinSchema.pick({ glibc: true, debs: true });

/** Keeps a base on the engine under this name when its own tag moves on. */
export function pinnedName(content: string): string {
  return `compatrix/pinned:${content.slice(0, 32)}`;
}

function contentOf({ arch, layers, env }: Image): string {
  return digestOf({ arch, layers, env });
}

/** Turns the names of base images into contents, and contents into images on this engine. */
export class Bases {
  private readonly holding = new Map<string, Promise<string>>();

  constructor(
    private readonly engine: Engine,
    private readonly settings: WorkerSettings,
  ) {}

  async resolve(base: Base, signal: AbortSignal): Promise<BasePin> {
    const standIn = base.suite
      ? { name: bootstrappedBase(base.suite), command: `compatrix bootstrap ${base.suite}` }
      : undefined;
    const plain = await obtainImage(this.engine, base.image, standIn);
    const image = base.apt ? await this.addDebs(base, plain, signal) : plain;
    if (image.arch !== this.engine.info.arch) {
      throw new PermanentFault(
        `The base ${base.label} is for ${image.arch}, and the worker is ${this.engine.info.arch}.`,
      );
    }
    const content = contentOf(image);
    const facts = await this.inspect(base, image, signal);
    await this.engine.tag(image.id, pinnedName(content));
    const repository = image.name.replace(/[:@][^/]*$/, '');
    // Some engines give a digest to local images too.
    const digest = image.name.startsWith('compatrix/')
      ? undefined
      : image.digests.find((name) => name.split('@')[0]?.endsWith(repository));
    return basePinSchema.parse({ ...facts, arch: image.arch, content, image: digest ?? image.name });
  }

  /** The id of an image with exactly this content: one that is here, one from a registry, or the server's copy. */
  hold(pin: BasePin, download: () => Promise<Readable>): Promise<string> {
    return shareWork(this.holding, pin.content, async () => {
      const find = async (name: string): Promise<string | undefined> => {
        const image = await this.engine.image(name);
        return image && contentOf(image) === pin.content ? image.id : undefined;
      };
      const sources = [
        () => Promise.resolve(),
        ...(pin.image.includes('@') ? [() => this.engine.pull(pin.image)] : []),
        async () => this.engine.loadImage(await download()),
      ];
      const failures: string[] = [];
      for (const fetch of sources) {
        await fetch().catch((error: unknown) => failures.push(messageOf(error)));
        const id = (await find(pinnedName(pin.content))) ?? (await find(pin.image));
        if (!id) continue;
        // The time of this tells gc how new it is here.
        if (fetch !== sources[0]) await this.engine.tag(id, pinnedName(pin.content));
        return id;
      }
      throw new Error(
        `The engine lacks the base ${pin.image} with content ${pin.content.slice(0, 12)}, and could not get it: ${failures.join('; ')}`,
      );
    });
  }

  /** Looking takes a container, so what was found is kept. */
  private async inspect(base: Base, image: Image, signal: AbortSignal): Promise<Pick<BasePin, 'glibc' | 'debs'>> {
    const folder = join(this.settings.folder, 'bases');
    const file = join(folder, `${contentOf(image)}.json`);
    const kept = await readFile(file, 'utf8')
      .then((text) => factsSchema.parse(JSON.parse(text)))
      .catch(() => undefined);
    if (kept) return kept;
    const requirement = `The base ${base.label} must have glibc, bash, tar, grep, coreutils and findutils`;
    const container = { image: image.id, user: CELL_USER, purpose: 'Inspecting the base' };
    const events = await runScript(this.engine, { container, script: 'inspect-base.sh' }, signal).catch(
      (error: unknown) => {
        throw new Error(`${requirement}. ${messageOf(error)}`);
      },
    );
    const glibc = /\d+\.\d+/.exec(events.get('glibc') ?? '')?.[0];
    if (!glibc || events.has('lacks'))
      throw new PermanentFault(`${requirement}. It lacks ${events.get('lacks') ?? 'glibc'}.`);
    const facts = { glibc, debs: events.get('debs')?.split('\n') };
    await mkdir(folder, { recursive: true });
    await writeFile(file, JSON.stringify(facts));
    return facts;
  }

  private async addDebs(
    { label, apt, components = [] }: Base,
    plain: Image,
    signal: AbortSignal,
  ): Promise<Image & { name: string }> {
    const name = `compatrix/base:${label}-${digestOf({ from: contentOf(plain), apt, components }).slice(0, 12)}`;
    if (!(await this.engine.image(name))) {
      const container = {
        image: plain.id,
        user: '0',
        capable: true,
        network: this.settings.installNetwork,
        purpose: `Making the base ${label}`,
      };
      const job = {
        container,
        script: 'add-debs.sh',
        values: { PACKAGES: apt, COMPONENTS: components },
        files: siteFiles(),
      };
      const tar = new PassThrough();
      const send = (item: ScriptOutput): unknown =>
        item.kind !== 'stream' || tar.write(item.data) || once(tar, 'drain');
      const made = runScript(this.engine, job, signal, send).then(() => tar.end());
      await Promise.all([made, this.engine.importImage(tar, name, plain.env)]).catch((error: Error) => {
        tar.destroy(error);
        throw error;
      });
    }
    return obtainImage(this.engine, name);
  }
}
