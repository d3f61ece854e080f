import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import type { Run } from '../../matrix/result.ts';
import { byTarget, compatrix, runMatrix } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

/** A target's files, and its fields. */
interface State {
  files?: Record<string, string | undefined>;
  build?: string;
  env?: Record<string, string>;
  matrix?: Record<string, string>;
  executable?: string;
}

const value = (text: string) => `int value(void) { return ${text}; }\n`;
const optional = (header: string) => `#if __has_include(${header})\n${value('1')}#else\n${value('2')}#endif\n`;
const host = (text: string) => `__global__ void kernel() {}\n#ifndef __CUDA_ARCH__\n${text}#endif\n`;
const device = (text: string) => `__global__ void kernel(int *a) { *a = ${text}; }\n`;
const generator = (name: string) => `#include <stdio.h>\nint main(void) { return !fopen("${name}", "w"); }\n`;
const fallthrough = (remark: string) =>
  `int f(int a) { switch (a) { case 1: a++; ${remark}\ncase 2: return a; } return 0; }\n`;
const cc = '$CC -g -c a.c -o a.o';
const mpicc = 'mpicc -c a.c -o a.o';
const nvcc = 'nvcc -c a.cu -o a.o';
const cuda = { cuda: '12.6' };

/** Each is a state, and the change to it after which a careless cache would give the old object. */
const changes: Record<string, [State, State]> = {
  header: [{ files: { 'a.c': '#include "a.h"', 'a.h': value('1') } }, { files: { 'a.h': value('2') } }],
  flag: [{ files: { 'a.c': value('N') }, build: `${cc} -DN=1` }, { build: `${cc} -DN=2` }],
  variable: [
    { files: { 'a.c': '#include <a.h>', 'x/a.h': value('1'), 'y/a.h': value('2') }, env: { CPATH: 'x' } },
    { env: { CPATH: 'y' } },
  ],
  'file mode': [
    { files: { 'a.c': value('N'), tool: '' }, build: `${cc} -DN=$(test -x tool && echo 1 || echo 2)` },
    { executable: 'tool' },
  ],
  'shadowing header': [
    { files: { 'a.c': '#include <a.h>', 'x/b': '', 'y/a.h': value('1') }, build: `${cc} -Ix -Iy` },
    { files: { 'x/a.h': value('2') } },
  ],
  'removed header': [{ files: { 'a.c': optional('"a.h"'), 'a.h': '' } }, { files: { 'a.h': undefined } }],
  'generated header': [
    { files: { 'a.c': optional('"a.h"'), 'make.c': generator('b.h') }, build: `$CC make.c -o make; ./make; ${cc}` },
    { files: { 'make.c': generator('a.h') } },
  ],
  comment: [
    {
      files: { 'a.c': '#include "a.h"', 'a.h': fallthrough('/* fall through */') },
      build: `${cc} -Werror=implicit-fallthrough`,
    },
    { files: { 'a.h': fallthrough('') } },
  ],
  spacing: [{ files: { 'a.c': value('1') } }, { files: { 'a.c': value('    1') } }],
  'spacing in a header': [
    { files: { 'a.c': '#include "a.h"', 'a.h': value('6') } },
    { files: { 'a.h': value('    6') } },
  ],
  'compiler at the same path': [{ files: { 'a.c': value('1') } }, { matrix: { compiler: 'gcc-14' } }],
  'compiler behind mpicc': [
    { files: { 'a.c': value('1') }, build: mpicc, matrix: { mpi: 'mpich-4.3' } },
    { matrix: { compiler: 'gcc-14' } },
  ],
  mpi: [
    { files: { 'a.c': `#include <mpi.h>\n${value('sizeof(MPI_Comm)')}` }, build: mpicc, matrix: { mpi: 'mpich-4.3' } },
    { matrix: { mpi: 'openmpi-5.0' } },
  ],
  'header of one toolchain': [
    { files: { 'a.c': optional('<cuda_fp4.h>') }, matrix: cuda },
    { matrix: { cuda: '13.0' } },
  ],
  'cuda version': [{ files: { 'a.cu': host(value('1')) }, build: nvcc, matrix: cuda }, { matrix: { cuda: '12.0' } }],
  'host code in a .cu file': [
    { files: { 'a.cu': host(value('1')) }, build: nvcc, matrix: cuda },
    { files: { 'a.cu': host('a syntax error;\n') } },
  ],
  'device code in a header': [
    { files: { 'a.cu': '#include "a.cuh"', 'a.cuh': device('1') }, build: nvcc, matrix: cuda },
    { files: { 'a.cuh': device('2') } },
  ],
  'option of ptxas': [
    { files: { 'a.cu': device('3') }, build: `${nvcc} -Xptxas $LEVEL`, matrix: cuda, env: { LEVEL: '-O3' } },
    { env: { LEVEL: '-O0' } },
  ],
  'nvcc variable': [
    { files: { 'a.cu': host(value('N')) }, build: nvcc, matrix: cuda, env: { NVCC_PREPEND_FLAGS: '-DN=1' } },
    { env: { NVCC_PREPEND_FLAGS: '-DN=2' } },
  ],
  "nvcc's host compiler": [
    { files: { 'a.cu': host(value('1')) }, build: nvcc, matrix: cuda },
    { matrix: { compiler: 'gcc-14' } },
  ],
};

/** And changes after which the object must come from the cache. */
const harmless: Record<string, [State, State]> = {
  'another file': [{ files: { 'a.c': value('7'), notes: '1' } }, { files: { notes: '2' } }],
  'unused definition': [
    { files: { 'a.c': `#include "a.h"\n${value('10')}`, 'a.h': '#define V 1\n' } },
    { files: { 'a.h': '#define V 2\n' } },
  ],
  'another cuda': [{ files: { 'a.c': value('8') }, matrix: cuda }, { matrix: { cuda: '13.0' } }],
  'behind mpicc': [
    { files: { 'a.c': value('9'), notes: '1' }, build: mpicc, matrix: { mpi: 'openmpi-5.0' } },
    { files: { notes: '2' } },
  ],
};

/** The same for all that nvcc runs but the preprocessor. Its warning must be printed, and its PTX written, again. */
const anotherMpi: [State, State] = [
  {
    files: { 'a.cu': device('5; int unused') },
    build: `${nvcc} -G 2>said; grep 'never referenced' said; nvcc -ptx a.cu; test -s a.ptx`,
    matrix: { ...cuda, mpi: 'mpich-4.3' },
  },
  { matrix: { mpi: 'openmpi-5.0' } },
];

const folder = folderWith();

function write(changed: boolean) {
  const targets = Object.entries({ ...changes, ...harmless, anotherMpi }).map(([name, [before, after]], index) => {
    const { files = {}, build = cc, env, executable } = changed ? { ...before, ...after } : before;
    const path = join(folder, String(index));
    for (const [file, text] of Object.entries(files)) {
      if (text === undefined) rmSync(join(path, file));
      else writeFiles(path, { [file]: text });
    }
    if (executable) chmodSync(join(path, executable), 0o755);
    return [
      name,
      {
        source: String(index),
        matrix: { compiler: 'gcc-12', ...before.matrix, ...(changed && after.matrix) },
        build,
        env,
        artifacts: 'a.o',
      },
    ];
  });
  writeFiles(folder, {
    'compatrix.yaml': stringify({
      name: 'differential',
      matrix: { cmake: 'system' },
      targets: Object.fromEntries(targets),
    }),
  });
}

const verdicts = (run: Run) =>
  Object.fromEntries(
    run.cells.map(({ target, status, stage, cause, artifacts }) => [target, { status, stage, cause, artifacts }]),
  );

describe('the compile cache', () => {
  it('gives the same verdicts and artifacts as no cache after every kind of change, and does hit', async () => {
    write(false);
    const first = await runMatrix(folder);
    expect(first.counts).toEqual({ built: first.cells.length });
    write(true);
    const warm = await runMatrix(folder);
    const afresh = await runMatrix(folder, ['--no-cache']);

    expect(verdicts(warm)).toEqual(verdicts(afresh));
    for (const name of Object.keys(changes)) expect(verdicts(afresh)[name], name).not.toEqual(verdicts(first)[name]);
    for (const name of Object.keys(harmless))
      expect(byTarget(warm)[name], name).toMatchObject({ buildReused: false, compileCache: { hits: 1, misses: 0 } });
    expect(byTarget(warm).anotherMpi).toMatchObject({ status: 'built', compileCache: { hits: 4, misses: 0 } });
    expect(byTarget(warm)["nvcc's host compiler"]).toMatchObject({
      status: 'failed',
      cause: 'cuda-host-compiler-unsupported',
    });
    expect(afresh.cells.filter(({ compileCache }) => compileCache)).toEqual([]);
    expect((await compatrix(['logs', byTarget(warm)['generated header']!.id])).stdout).toContain(
      'cached objects are in doubt',
    );
  });
});
