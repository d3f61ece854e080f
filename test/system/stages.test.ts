import { beforeAll, describe, expect, it } from 'vitest';
import { byTarget, projectWith, runMatrix } from '../support/cli.ts';

const files = {
  'warns.c': Array.from({ length: 40 }, (_, index) => `int f${index}(void) { int unused; return 0; }`).join('\n'),
  'compile.c': 'int main(void) { return undeclared; }',
  'link.c': 'int absent(void);\nint main(void) { return absent(); }',
  'library.c': 'int absent(void) { return 0; }',
  'driver.c': 'int cuInit(unsigned);\nint main(void) { return cuInit(0); }',
  'maths.c': '#include <math.h>\nint main(int count, char **words) { return cos(count); }',
  'compile.o': '\x7fELF, as left by a build on the host',
  Makefile:
    'CFLAGS = -Wall\nall: app other.o\napp: $(MAIN).o\n\t$(CC) -o $@ $^\nother.o: warns.c\n\tsleep 0.3; $(CC) $(CFLAGS) -c -o $@ $<\n',
  'CMakeLists.txt':
    'cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_compile_options(-Wall)\nadd_library(other warns.c)\nadd_executable(app $ENV{MAIN}.c)\n',
};
const drivers = {
  make: 'make -j4',
  ninja: 'cmake -G Ninja -B build && ninja -C build -j4',
  script: '$CC -Wall -c warns.c; $CC -c $MAIN.c; $CC -o app $MAIN.o',
};
const linked = '$CC -shared -fPIC -o libabsent.so library.c; $CC -o app link.c -L. -labsent';
const targets = {
  ...Object.fromEntries(
    Object.entries(drivers).flatMap(([driver, build]) =>
      ['compile', 'link'].map((MAIN) => [`${driver} ${MAIN}`, { build, env: { MAIN } }]),
    ),
  ),
  configure: { configure: 'cmake -B build', build: 'true', env: { MAIN: 'absent' } },
  library: { setup: 'cd /', build: `cd /tmp/src; ${linked}`, artifacts: 'app' },
  packages: { packages: 'no-such-package-anywhere', build: 'true' },
  stale: { build: 'make compile.o' },
  untested: { configure: 'cmake -B build', env: { MAIN: 'link' }, tests: ['ctest --test-dir build'] },
  symbol: { build: `${linked} -Wl,-rpath,/tmp/src; $CC -shared -fPIC -o libabsent.so warns.c`, artifacts: 'app' },
  exporter: { build: '$CC -o app maths.c' },
  driver: { build: '$CC -o app driver.c -lcuda', artifacts: 'app', matrix: { cuda: '12.6' } },
  foreign: {
    build: '$CC -shared -fPIC -o libmpi.so.40 library.c; $CC -o app link.c -L. -l:libmpi.so.40 -Wl,-rpath,/tmp/src',
    artifacts: 'app',
    matrix: { mpi: 'mpich-4.3' },
  },
  label: {
    setup:
      'mkdir -p /tmp/fake; printf "#!/bin/sh\\necho 9.9.9\\n" >/tmp/fake/c++; chmod +x /tmp/fake/c++; export CXX=/tmp/fake/c++',
    build: 'true',
  },
  tamper: { build: 'touch /opt/compatrix/compiler/x || exit 0; exit 1' },
};

let cells: ReturnType<typeof byTarget>;
beforeAll(async () => {
  cells = byTarget(await runMatrix(projectWith({ name: 'stages', matrix: { compiler: 'gcc-12' }, targets }, files)));
});

describe('the failing stage', () => {
  it.each(Object.keys(drivers))('is right under %s', (driver) => {
    expect(cells[`${driver} compile`]).toMatchObject({
      status: 'failed',
      stage: 'compile',
      evidence: expect.stringContaining('undeclared'),
    });
    expect(cells[`${driver} link`]).toMatchObject({
      status: 'failed',
      stage: 'link',
      evidence: expect.stringContaining('absent'),
    });
  });

  it('is configure for the configure step, and for packages that do not exist', () => {
    expect([cells.configure, cells.packages]).toMatchObject(Array(2).fill({ status: 'failed', stage: 'configure' }));
    expect(JSON.stringify(cells.packages)).toContain('conda-forge has no package no-such-package-anywhere for');
  });

  it('comes with the library that has the missing symbol', () => {
    expect(cells.exporter).toMatchObject({ stage: 'link', advice: expect.stringContaining('-lm') });
  });
});

describe('a cell that would prove nothing', () => {
  it('fails: objects that came with the source are built again, and ctest must find tests', () => {
    expect([cells.stale, cells.untested]).toMatchObject([
      { status: 'failed', stage: 'compile' },
      { status: 'failed', stage: 'run' },
    ]);
  });
});

describe('the load check', () => {
  it('finds an unresolved library and an unresolved symbol', () => {
    expect(cells.library).toMatchObject({ status: 'failed', stage: 'load', cause: 'library-not-found' });
    expect(cells.symbol).toMatchObject({ status: 'failed', stage: 'load', cause: 'runtime-symbol-missing' });
  });

  it("does not count the absence of a GPU's driver", () => {
    expect(cells.driver).toMatchObject({ status: 'built' });
  });
});

describe('a label', () => {
  it('that the cell does not bear out is an error', () => {
    expect(cells.label).toMatchObject({ status: 'error', reason: expect.stringContaining('gcc-12') });
    expect(cells.foreign).toMatchObject({
      status: 'error',
      reason: expect.stringContaining('not part of mpi mpich-4.3'),
    });
  });

  it('cannot be undone by writing to its toolchain', () => {
    expect(cells.tamper).toMatchObject({ status: 'built' });
  });
});
