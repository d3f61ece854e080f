import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { environmentScript } from '../../matrix/cell/environment-script.ts';
import { assignments } from '../../matrix/cell/shell-text.ts';
import type { PinnedToolchain, Platform } from '../../matrix/tasks/pins.ts';
import type { CellInputs } from '../../services/contract/cell-endpoints.ts';
import { shipped } from '../../services/contract/installation.ts';
import { BOOTSTRAPPED_INSTALLER } from '../../services/worker/bases/images.ts';
import { archivesOf, stepsOf } from '../../services/worker/cell/kit.ts';
import { siteFiles } from '../../services/worker/site.ts';
import { installJob } from '../../services/worker/toolchains/installer.ts';
import { condarcOf, forPlatform } from '../../services/worker/toolchains/solver.ts';
import { newFolder } from './measure.ts';

/** As images are usually layered: CUDA at the bottom, then the compiler, then MPI. */
const LAYERS = ['cmake', 'cuda', 'compiler', 'mpi'];

/** Debian's own client has BuildKit built in. */
export const DOCKER: string = process.env.DOCKER ?? (existsSync('/usr/bin/docker') ? '/usr/bin/docker' : 'docker');

export interface Job extends CellInputs {
  /** Whether compatrix found that the cell works. */
  works: boolean;
  /** The server's folder of files, in which its sources are. */
  files: string;
}

/** What a careful engineer writes today: an image per combination, and a container in which each cell builds for itself. */
export class Baseline {
  private readonly context = newFolder();
  private readonly certificates = this.write('site-ca.crt', siteFiles()['site-ca.crt'] ?? '');

  constructor(
    private readonly env: Record<string, string>,
    private readonly slots: number,
    private readonly cores: number,
    /** Whether it is handed the exact packages, or solves for them in each layer. */
    private readonly locked: boolean,
  ) {}

  /** Fails if any verdict differs from compatrix's. With `ccache`, each combination keeps a cache in a volume of its own. */
  async run(jobs: Job[], ccache?: PinnedToolchain): Promise<void> {
    await pLimit(this.slots).map(jobs, async (job, index) => {
      const image = await this.build(job, index, ccache);
      const { failed, all } = await this.runCell(job, image, ccache && `cache-${index}`);
      if (failed === job.works)
        throw new Error(`The baseline's verdict on cell ${index + 1} differs:\n${all?.slice(-2000)}`);
    });
  }

  private async build({ build, tests }: Job, index: number, ccache?: PinnedToolchain): Promise<string> {
    const all = [build, ...tests.filter(({ gpus }) => !gpus)].flatMap(({ environment }) => environment.toolchains);
    const rank = ({ axis }: PinnedToolchain): number => (LAYERS.includes(axis) ? LAYERS.indexOf(axis) : LAYERS.length);
    const toolchains = [...new Map(all.map((toolchain) => [toolchain.contents, toolchain])).values()].filter(
      ({ contents }) => contents,
    );
    const layers = [...toolchains.sort((a, b) => rank(a) - rank(b)), ...(ccache ? [ccache] : [])].map((toolchain) =>
      this.layer(toolchain, build.environment.base),
    );
    const file = this.write(`${index}.Dockerfile`, [`FROM ${build.environment.base.image}`, ...layers].join('\n'));
    await this.docker(
      'build',
      '--quiet',
      '--network=host',
      `--secret=id=ca,src=${this.certificates}`,
      `--file=${file}`,
      `--tag=cell:${index}`,
      this.context,
    );
    return `cell:${index}`;
  }

  private layer(toolchain: PinnedToolchain, platform: Platform): string {
    const { contents = '', install } = toolchain;
    const request = this.locked ? undefined : install?.solve;
    const specs = request && {
      PACKAGES: forPlatform(request.conda, platform),
      TOOLS: forPlatform(request.tools, platform),
    };
    const files = {
      ...install?.files,
      ...(request && { condarc: condarcOf(request, platform) }),
      'job.sh': assignments({ ...installJob(toolchain), ...specs }),
    };
    if (!existsSync(join(this.context, contents)))
      for (const [name, text] of Object.entries(files)) this.write(join(contents, name), text);
    if (!existsSync(join(this.context, 'layer.sh')))
      this.write('layer.sh', readFileSync(shipped('scripts/benchmark/layer.sh'), 'utf8'));
    const mounts = [
      'type=cache,target=/packages,sharing=locked',
      'type=secret,id=ca,target=/etc/ssl/certs/ca-certificates.crt',
      `from=${BOOTSTRAPPED_INSTALLER},source=/usr/local/bin/micromamba,target=/usr/local/bin/micromamba`,
      `source=${contents},target=/toolchain`,
      'source=layer.sh,target=/layer.sh',
    ];
    return `RUN ${mounts.map((mount) => `--mount=${mount}`).join(' ')} bash /layer.sh`;
  }

  private runCell(
    { build, tests, files }: Job,
    image: string,
    cache?: string,
  ): Promise<{ failed: boolean; all?: string }> {
    const archives = archivesOf(build);
    const step = (task: CellInputs['build'] | CellInputs['tests'][number], command: string): string =>
      `(\n${environmentScript(task.environment)}\n${command}\n)`;
    const script = [
      assignments({ JOBS: this.cores, CMAKE_BUILD_PARALLEL_LEVEL: this.cores }, 'export'),
      // The compilers' wrappers start through this file. Here it is ccache in depend mode, where a miss costs next to nothing.
      ...(cache
        ? [
            'export CCACHE_DIR=/cache CCACHE_DEPEND=1; mkdir /tmp/compatrix',
            `printf '#!/bin/sh\\nexec /opt/compatrix/compile-cache/bin/ccache "$@"' | install /dev/stdin /tmp/compatrix/launcher`,
          ]
        : []),
      ...archives.map(({ folder, digest }) => `mkdir -p ${folder} && tar -xf /files/${digest} -C ${folder}`),
      `mkdir -p /tmp/home; cd ${archives[0]?.folder}`,
      ...[build, ...tests.filter(({ gpus }) => !gpus)].flatMap((task) =>
        Object.values(stepsOf(task)).map((command) => step(task, command)),
      ),
    ];
    const asRoot = ['-e=OMPI_ALLOW_RUN_AS_ROOT=1', '-e=OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1'];
    const options = [
      '--rm',
      '--network=none',
      '--hostname=localhost',
      '--shm-size=1g',
      ...asRoot,
      `-v=${files}:/files:ro`,
      ...(cache ? [`-v=${cache}:/cache`] : []),
    ];
    return execa(DOCKER, ['run', ...options, image, 'bash', '-eo', 'pipefail', '-c', script.join('\n')], {
      env: this.env,
      reject: false,
      all: true,
    });
  }

  private docker(...args: string[]): Promise<unknown> {
    return execa(DOCKER, args, { env: { ...this.env, DOCKER_BUILDKIT: '1' } });
  }

  private write(name: string, text: string): string {
    const path = join(this.context, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }
}
