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
export const cc = '$CC -g -c a.c -o a.o';
const mpicc = 'mpicc -c a.c -o a.o';
const nvcc = 'nvcc -c a.cu -o a.o';
const cuda = { cuda: '12.6' };
const [mpich, openmpi] = [{ mpi: 'mpich-4.3' }, { mpi: 'openmpi-5.0' }];
const once = (text: string) => `#pragma once\n#undef N\n#define N ${text}\n`;
const twoHeaders = '#include "x/a.h"\n#include "y/a.h"\n';
const fc = '$FC -c a.f90 -o a.o';
const constant = (text: string) => `module m\ninteger, parameter :: n = ${text}\nend module\n`;
const user = (statement: string, name = 'n') => `integer function f()\n${statement}\nf = ${name}\nend\n`;

/** Each is a state, and the change to it after which a careless cache would give the old object. */
export const changes: Record<string, [State, State]> = {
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
    { files: { 'a.c': value('1') }, build: mpicc, matrix: mpich },
    { matrix: { compiler: 'gcc-14' } },
  ],
  mpi: [
    { files: { 'a.c': `#include <mpi.h>\n${value('sizeof(MPI_Comm)')}` }, build: mpicc, matrix: mpich },
    { matrix: openmpi },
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
  'second of two equal headers': [
    { files: { 'a.c': twoHeaders + value('N'), 'x/a.h': once('1'), 'y/a.h': once('1') } },
    { files: { 'y/a.h': once('2') } },
  ],
  'second of two equal headers of nvcc': [
    { files: { 'a.cu': twoHeaders + value('N'), 'x/a.h': once('1'), 'y/a.h': once('1') }, build: nvcc, matrix: cuda },
    { files: { 'y/a.h': once('2') } },
  ],
  'header that is generated before one of nvcc': [
    {
      files: { 'a.cu': '#include <a.h>', 'y/a.h': value('11'), name: 'b.h' },
      build: `mkdir x; echo '${value('12')}' >x/$(cat name); ${nvcc} -Ix -Iy`,
      matrix: cuda,
    },
    { files: { name: 'a.h' } },
  ],
  "nvcc's search of one MPI": [
    {
      files: { 'a.cu': `#include <mpi-ext.h>\n${value('N')}`, 'x/mpi-ext.h': '#define N 1\n' },
      build: `ln -s $MPI_HOME/include mpi; ${nvcc} -Impi -Ix`,
      matrix: { ...cuda, ...mpich },
    },
    { matrix: openmpi },
  ],
  'header of one MPI, asked for by its path': [
    {
      files: { 'a.cu': optional('"/opt/compatrix/mpi/include/mpi-ext.h"') },
      build: nvcc,
      matrix: { ...cuda, ...mpich },
    },
    { matrix: openmpi },
  ],
  'module, named on a continued line': [
    { files: { 'm.f90': constant('1'), 'a.f90': user('US& ! a\r\n! b\r\n  &E M') }, build: `$FC -c m.f90; ${fc}` },
    { files: { 'm.f90': constant('2') } },
  ],
  'shadowing module': [
    {
      files: { 'm.f90': constant('3'), 'n.f90': constant('4'), 'a.f90': user('use m'), folder: 'z' },
      build: `mkdir x y z; $FC -c m.f90 -Jy; $FC -c n.f90 -J$(cat folder); ${fc} -Ix -Iy`,
    },
    { files: { folder: 'x' } },
  ],
  'file that an included one includes': [
    {
      files: { 'a.f90': user("include 'B'"), B: 'INCLUDE "c d"\n', 'x/c d': 'parameter (n = 1)\n' },
      build: `${fc} -Ix`,
    },
    { files: { 'x/c d': 'parameter (n = 2)\n' } },
  ],
  'header of Fortran': [
    { files: { 'a.F90': user('#include "a.h"', 'N'), 'a.h': '#define N 1\n' }, build: '$FC -c a.F90' },
    { files: { 'a.h': '#define N 2\n' } },
  ],
  "MPI's module": [
    { files: { 'a.f90': user('use mpi', 'mpi_comm_world') }, build: 'mpif90 -c a.f90', matrix: mpich },
    { matrix: openmpi },
  ],
  'equal headers that are generated': [
    {
      files: { 'a.c': twoHeaders + value('N'), x_n: '3', y_n: '3' },
      build: `for d in x y; do mkdir $d; printf '${once('%s')}' $(cat $d'_n') >$d/a.h; done; touch -r a.c ?/a.h; sleep .2; ${cc}`,
    },
    { files: { y_n: '4' } },
  ],
  'header that is rewritten between two calls, with its size and time kept': [
    {
      files: { 'a.c': '#include "a.h"', 'a.h': value('3'), 'b.h': value('3') },
      build: `sleep 2.1; ${cc}; cp -p b.h a.h; sleep 2.1; ${cc}`,
    },
    { files: { 'b.h': value('4') } },
  ],
  'module, named after a comment that starts like OpenMP': [
    {
      files: { 'm.f90': constant('8'), 'a.f90': user('use &\n!$$$ old\n!$ other &\n m') },
      build: `$FC -c m.f90; ${fc}`,
    },
    { files: { 'm.f90': constant('9') } },
  ],
  'folder that Fortran searches': [
    { files: { 'a.f90': user('', '7'), folder: 'x' }, build: `mkdir $(cat folder); ${fc} -Wall -Werror -Ix` },
    { files: { folder: 'y' } },
  ],
  'submodules, after a build that had left a file of theirs': [
    {
      files: {
        'm.f90': 'module m\ninterface\nmodule subroutine s\nend\nend interface\nend\n',
        's.f90': '\uFEFFsubmodule (m) b\nend\n',
        'a.f90': `submodule (m:b) c\nend\n${user('', '8')}`,
      },
      build: `$FC -c m.f90; rm m.mod; $FC -O -c m.f90; $FC -c s.f90; ${fc}`,
    },
    { build: `$FC -O -c m.f90; $FC -c s.f90; ${fc} -O` },
  ],
  'compiler of Fortran': [{ files: { 'a.f90': user('', '5') }, build: fc }, { matrix: { compiler: 'gcc-14' } }],
  'folder of the output': [
    { files: { 'a.f90': user('', '6'), folder: 'x' }, build: 'mkdir $(cat folder); $FC -c a.f90 -o x/a.o; mv x/a.o .' },
    { files: { folder: 'y' } },
  ],
};

/** And changes after which the object must come from the cache. */
export const harmless: Record<string, [State, State]> = {
  'another file': [{ files: { 'a.c': value('7'), notes: '1' } }, { files: { notes: '2' } }],
  'unused definition': [
    { files: { 'a.c': `#include "a.h"\n${value('10')}`, 'a.h': '#define V 1\n' } },
    { files: { 'a.h': '#define V 2\n' } },
  ],
  'another cuda': [{ files: { 'a.c': value('8') }, matrix: cuda }, { matrix: { cuda: '13.0' } }],
  'behind mpicc': [
    { files: { 'a.c': value('9'), notes: '1' }, build: mpicc, matrix: openmpi },
    { files: { notes: '2' } },
  ],
  'module of another cuda': [
    { files: { 'a.f90': constant('7') }, build: `set -u; export SHELLOPTS; ${fc} -g; test -s m.mod`, matrix: cuda },
    { matrix: { cuda: '13.0' } },
  ],
  'nvcc with another MPI': [
    {
      files: { 'a.cu': device('4; int unused') },
      build: `${nvcc} -MD -MF a.d 2>said; grep 'never referenced' said; grep -q cuda_runtime.h a.d`,
      matrix: { ...cuda, ...mpich },
    },
    { matrix: openmpi },
  ],
};

/** Other calls of nvcc hit in each step but the preprocessor. The warning must be printed, and the PTX written, again. */
export const anotherMpi: [State, State] = [
  {
    files: { 'a.cu': device('5; int unused') },
    build: `${nvcc} -G -Xptxas -v 2>said; grep 'never referenced' said; nvcc -ptx a.cu; test -s a.ptx`,
    matrix: { ...cuda, ...mpich },
  },
  { matrix: openmpi },
];
