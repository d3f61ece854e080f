import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { stringify } from 'yaml';
import { loadLibrary } from '../../services/api/library.ts';
import { readLock } from '../../matrix/lock/lock-file.ts';
import { pinToolchain, type PinnedToolchain } from '../../matrix/tasks/pins.ts';
import { shipped } from '../../services/contract/installation.ts';
import { bootstrappedBase } from '../../services/worker/bases/images.ts';
import { defaultSlots } from '../../services/worker/cell/cpu-share.ts';
import { findEngine } from '../../services/worker/engine/find-engine.ts';
import { Solver } from '../../services/worker/toolchains/solver.ts';
import { readSettings, workerSettings } from '../../services/entry/settings.ts';
import { Baseline, DOCKER } from './baseline.ts';
import { BIN, jobsOf, runCompatrix } from './contender.ts';
import { median, newFolder, printRow, timed, withEmptyEngine } from './measure.ts';

const engine = await findEngine();
const { cores } = engine.info;
const slots = defaultSlots(engine.info);

function project(spec: object, source?: string): string {
  const folder = newFolder();
  if (source) cpSync(source, folder, { recursive: true });
  writeFileSync(join(folder, 'compatrix.yaml'), stringify(spec));
  return folder;
}

/** With nothing installed, and then with nothing changed: first as both sides solve, and then as both have a lock. */
export async function coldAndAgain(given: string): Promise<void> {
  const file = newFolder();
  cpSync(given, file, { recursive: true });
  rmSync(join(file, 'compatrix.lock'), { force: true });
  for (const locked of [false, true]) {
    const ours = await withEmptyEngine(async (bench) => {
      const { seconds: cold, result } = await timed(() => runCompatrix(file, bench.env));
      const disk = await bench.disk();
      const again = await median(() => runCompatrix(file, bench.env));
      await execa('node', [BIN, 'lock', file], { env: bench.env });
      return { cold, disk, again, jobs: await jobsOf(result, bench.env) };
    });
    const cells = `${ours.jobs.length} cells${locked ? ' with a lock file' : ''}`;
    await withEmptyEngine(async (bench) => {
      const baseline = new Baseline(bench.env, slots, cores, locked);
      const run = async (): Promise<number> => (await timed(() => baseline.run(ours.jobs))).seconds;
      printRow(`${cells}, nothing installed`, await run(), ours.cold);
      printRow(`${cells}, disk`, await bench.disk(), ours.disk, 'GB');
      if (!locked) printRow(`${cells}, nothing changed`, await run(), ours.again);
    });
  }
}

/** The demo's Fortran + C++ + CUDA + MPI program. */
export function heat(matrix: object): string {
  const target = {
    build: 'make -j$JOBS',
    artifacts: 'heat',
    tests: [{ run: 'mpirun -np 2 ./heat cpu', expect: 'PASSED' }],
  };
  return project({ name: 'bench', matrix, targets: { heat: target } }, shipped('examples/demo/heat'));
}

export async function openmm(): Promise<void> {
  const matrix = { cuda: ['12.2', '12.4', '12.6', '12.8', '12.9'], compiler: 'gcc-12' };
  const folder = project({ name: 'bench', matrix, targets: { openmm: { recipe: 'openmm', source: { path: '.' } } } });
  await unpackOpenmm(folder);
  const ours = await withEmptyEngine(async ({ env }) => {
    const cold = await timed(() => runCompatrix(folder, env));
    appendFileSync(join(folder, 'openmmapi/src/HarmonicBondForce.cpp'), 'namespace OpenMM { int edited = 1; }\n');
    const edit = await timed(() => runCompatrix(folder, env));
    return {
      cold: cold.seconds,
      edit: edit.seconds,
      before: await jobsOf(cold.result, env),
      after: await jobsOf(edit.result, env),
    };
  });
  const ccache = await lockedCcache();
  await withEmptyEngine(async ({ env }) => {
    const baseline = new Baseline(env, slots, cores, false);
    const imagesOnly = ours.before.map((job) => ({
      ...job,
      works: true,
      build: { ...job.build, configure: undefined, build: undefined },
      tests: [],
    }));
    const images = await timed(() => baseline.run(imagesOnly, ccache));
    // These builds find their caches empty, so they compile everything, as a baseline with no cache does after any edit.
    const builds = await timed(() => baseline.run(ours.before, ccache));
    printRow('OpenMM on 5 CUDA versions, cold', images.seconds + builds.seconds, ours.cold);
    printRow('OpenMM after a one-line edit', builds.seconds, ours.edit);
    printRow(
      'OpenMM after a one-line edit, baseline with ccache',
      (await timed(() => baseline.run(ours.after, ccache))).seconds,
      ours.edit,
    );
  });
}

async function unpackOpenmm(folder: string): Promise<void> {
  const [locked, home] = [
    project({ name: 'bench', matrix: { compiler: 'gcc-12' }, targets: { openmm: { recipe: 'openmm' } } }),
    newFolder(),
  ];
  await execa('node', [BIN, 'lock', locked], { env: { COMPATRIX_HOME: home } });
  const [source] = Object.values(readLock(readFileSync(join(locked, 'compatrix.lock'), 'utf8')).sources);
  await execa('tar', ['-xf', join(home, 'files', source?.digest ?? ''), '-C', folder]);
}

async function lockedCcache(): Promise<PinnedToolchain> {
  const { catalog } = loadLibrary([]);
  const toolchain = catalog.toolchain(catalog.supporting('compile-cache'));
  const { signal } = new AbortController();
  const solver = new Solver(engine, workerSettings(readSettings({ HOME: newFolder() })));
  return pinToolchain(
    toolchain,
    toolchain.install && (await solver.solve(toolchain.install.solve, { arch: 'amd64', glibc: '2.36' }, signal)),
  );
}

export async function noOps(): Promise<void> {
  const numbers = Array.from({ length: 200 }, (_, index) => String(index));
  const of = (values: string[]): string =>
    project({ name: 'bench', matrix: { 'env.N': values }, targets: { nothing: { build: 'true' } } });
  await withEmptyEngine(async ({ env }) => {
    await runCompatrix(of(['install']), env);
    const file = of(numbers);
    const ours = await timed(() => runCompatrix(file, env, '--no-cache'));
    const bare = await timed(() =>
      pLimit(slots).map(numbers, () =>
        execa(DOCKER, ['run', '--rm', '--network=none', bootstrappedBase('bookworm'), 'true'], { env }),
      ),
    );
    printRow('200 builds that do nothing, against 200 bare containers', bare.seconds, ours.seconds);
  });
}
