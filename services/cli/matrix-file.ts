import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../matrix/input-error.ts';
import { limits, theLimit } from '../../matrix/limits.ts';
import { DEFAULT_FILE, readSpec, type Spec } from '../../matrix/spec/spec.ts';

const USUAL_NAMES = [DEFAULT_FILE, 'compatrix.yml', 'compatrix.json'];

export interface MatrixFile {
  /** As the user named it. */
  name: string;
  path: string;
  folder: string;
  text: string;
  spec: Spec;
  /** `compatrix.lock` for `compatrix.yaml`, and `gpu.lock` for `gpu.yaml`. */
  lockPath: string;
  lock?: string;
}

export function findMatrixFile(given = '.'): string | undefined {
  const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  return (isFolder ? USUAL_NAMES.map((name) => join(given, name)) : [given]).find((path) => existsSync(path));
}

/** `given` is a file, or a folder that holds one under a usual name. */
export async function readMatrixFile(given?: string): Promise<MatrixFile> {
  const name = findMatrixFile(given);
  if (!name)
    throw new InputError(
      given ? `There is no matrix file at ${given}.` : `There is no ${DEFAULT_FILE} here. "compatrix init" writes one.`,
    );
  const path = resolve(name);
  const text = await readText(name);
  const lockPath = join(dirname(path), `${basename(path).replace(/\.(ya?ml|json)$/i, '')}.lock`);
  const lock = existsSync(lockPath) ? await readText(lockPath) : undefined;
  return { name, path, folder: dirname(path), text, spec: readSpec(text, name).spec, lockPath, lock };
}

async function readText(path: string): Promise<string> {
  if (statSync(path).size > limits.bodyBytes)
    throw new InputError(
      `${path} is larger than ${theLimit('matrixBytes')} for a matrix file, or ${theLimit('bodyBytes')} with its lock.`,
    );
  const bytes = await readFile(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}
