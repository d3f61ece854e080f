import { Document, isMap, isSeq, visit } from 'yaml';
import { InputError } from '../input-error.ts';
import { YAML_SCHEMA } from './yaml-tree.ts';

export const SCHEMA_FILE = 'compatrix.schema.json';

export interface Project {
  name: string;
  paths: string[];
  /** The text of the files for which `tellsOfBuild` holds. */
  texts: string[];
}

/** Each axis with signs that a project uses it. Both CUDA versions accept both compilers. */
const AXES: [axis: string, values: string[], signs: RegExp][] = [
  [
    'cuda',
    ['12.9', '13.0'],
    /\.cu$|\bnvcc\b|(find_package|enable_language) *\( *CUDA|^project *\([^)]{0,200} CUDA\b|[<"]cuda(_runtime\w*)?\.h/im,
  ],
  ['compiler', ['gcc-12', 'gcc-14'], /^/],
  ['mpi', ['openmpi-5.0', 'mpich-4.3'], /[<"']mpif?\.h|^ *use +mpi|find_package *\( *MPI\b|\bmpi(cc|cxx|f90|fort)\b/im],
  ['opencl', ['pocl-7', 'intel-cpu'], /[<"]CL\/\w+\.h|find_package *\( *OpenCL|-lOpenCL/i],
];

const PACKAGES: [name: string, signs: RegExp][] = [
  ...['cublas', 'cufft', 'curand', 'cusolver', 'cusparse', 'nvrtc'].map((name): [string, RegExp] => [
    name,
    new RegExp(`(include *[<"]|-l|CUDA::)${name}`),
  ]),
  ['fftw', /[<"']fftw3|-lfftw3|find_package *\( *FFTW/i],
  ['hdf5', /[<"]hdf5\.h|-lhdf5|find_package *\( *HDF5/i],
  ['openblas', /-lopenblas|find_package *\( *(BLAS|LAPACK)\b/i],
  ['zlib', /[<"]zlib\.h|find_package *\( *ZLIB/i],
];

export function tellsOfBuild(path: string): boolean {
  return /(^|\/)(CMakeLists\.txt|(GNU)?makefile)$|\.(cmake|mk|c|cc|cpp|cxx|cu|cuh|h|hpp|f|f90|f03|f08)$/i.test(path);
}

/** The text of a first matrix file. */
export function starterFile(project: Project): string {
  const sources = [project.paths.join('\n'), ...project.texts];
  const shows = (signs: RegExp): boolean => sources.some((text) => signs.test(text));
  const matrix = Object.fromEntries(AXES.flatMap(([axis, values, signs]) => (shows(signs) ? [[axis, values]] : [])));
  const packages = PACKAGES.filter(([, signs]) => shows(signs)).map(([each]) => each);
  const { test, ...steps } = stepsOf(project.paths, shows);
  const tests = test && [{ ...test, needs: matrix.cuda ? 'gpu' : undefined }];
  const name = nameOf(project.name);
  const target = { packages: packages.length > 0 ? packages : undefined, ...steps, tests };

  const document = new Document({ name, matrix, targets: { [name]: target } }, YAML_SCHEMA);
  visit(document, (_, node) => {
    if (isSeq(node)) node.flow = node.items.every((item) => !isMap(item));
  });
  return [
    `# yaml-language-server: $schema=${SCHEMA_FILE}`,
    '# "compatrix toolchains" lists the axes and their values.',
    document.toString({ flowCollectionPadding: false, lineWidth: 0 }).trimEnd(),
    '    # Name what the build must produce, to have it checked for missing libraries and symbols:',
    '    # artifacts: [path/to/program]',
    ...(tests ? [] : ['    # tests:', '    #   - {name: smoke, run: path/to/program, expect: some of its output}']),
    '',
  ].join('\n');
}

interface Steps {
  configure?: string;
  build: string;
  test?: { name: string; run: string; junit?: string };
}

/** The folder may hold the user's own build, which must not pass for the cell's. */
function stepsOf(paths: string[], shows: (signs: RegExp) => boolean): Steps {
  if (paths.includes('CMakeLists.txt')) {
    const run = 'ctest --test-dir build-cell --output-on-failure --output-junit junit.xml';
    const tested = shows(/^[ \t]*(add_test|\w+_discover_tests) *\(/im);
    return {
      configure: 'cmake -S . -B build-cell -G Ninja -DCMAKE_BUILD_TYPE=Release',
      build: 'cmake --build build-cell',
      test: tested ? { name: 'ctest', run, junit: 'build-cell/junit.xml' } : undefined,
    };
  }
  if (!paths.some((path) => /^(GNUmakefile|[Mm]akefile)$/.test(path)))
    throw new InputError('There is no CMakeLists.txt or Makefile in this folder. Name the folder that has one.');
  const goal = ['check', 'test'].find((name) => shows(new RegExp(`^${name} *:(?!=)`, 'm')));
  // Makefiles seldom state the order of Fortran modules.
  const jobs = paths.some((path) => /\.f(90|03|08)$/i.test(path)) ? '' : ' -j$JOBS';
  return { build: `make --always-make${jobs}`, test: goal ? { name: goal, run: `make ${goal}` } : undefined };
}

function nameOf(folder: string): string {
  const words = folder
    .toLowerCase()
    .normalize('NFC')
    .match(/[\p{L}\p{N}]+/gu) ?? ['project'];
  return words.join('-').slice(0, 60);
}
