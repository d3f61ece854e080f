import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { bin, cleanEnv, type Place } from './cli.ts';
import { checkout, folderWith } from './folders.ts';

const onPath = folderWith();
symlinkSync(bin, join(onPath, 'compatrix'));

/** Runs the page's first shell block that holds `text`, less `compatrix serve`, which does not end. Each line must succeed. */
export function followSession(page: string, text: string, place: Place = {}) {
  const blocks = [...readFileSync(join(checkout, page), 'utf8').matchAll(/```sh\n([^]*?)```/g)];
  const script = blocks.find(([block]) => block.includes(text))?.[1];
  if (!script) throw new Error(`${page} has no session with "${text}".`);
  return execa('bash', ['-e', '-c', script.replace(/^compatrix serve\b.*/m, '')], {
    cwd: place.cwd ?? folderWith(),
    input: '',
    env: { ...cleanEnv(place), PATH: `${onPath}:${process.env.PATH}` },
    extendEnv: false,
  });
}
