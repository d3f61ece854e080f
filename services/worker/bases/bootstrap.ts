import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { SOURCE_DATE_EPOCH } from '../../../matrix/cell/environment-script.ts';
import { InputError } from '../../../matrix/input-error.ts';
import { debianMirror } from '../../contract/debian-mirror.ts';
import { SetupError } from '../../contract/setup-error.ts';
import type { Engine } from '../engine/engine.ts';
import { BOOTSTRAPPED_INSTALLER, bootstrappedBase, MICROMAMBA_RELEASE } from './images.ts';

const ENV = ['PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'];
const SLIM = ['/usr/share/doc/*', '/usr/share/man/*', '/usr/share/info/*', '/usr/share/locale/*'].map(
  (glob) => `--dpkgopt=path-exclude=${glob}`,
);

/** A mirror's address may hold a password, and cells can read the image's apt sources. */
const WITHOUT_LOGIN = `--customize-hook=find "$1"/etc/apt/sources.list* -type f -exec sed -i -E 's|://[^/ ]*@|://|' {} +`;

/** More options for mmdebstrap, given a folder for the files that they name. */
type Hooks = (folder: string) => Promise<string[]>;

/** Makes base images for these Debian suites, and the installer image, without a registry. Keeps those that exist. */
export async function bootstrap(engine: Engine, suites: string[], say: (message: string) => void): Promise<void> {
  const strange = suites.find((suite) => !/^[a-z]+$/.test(suite));
  if (strange !== undefined) throw new InputError(`"${strange}" is not the name of a Debian suite, such as bookworm.`);
  const make = async (name: string, suite: string, hooks?: Hooks): Promise<void> => {
    if (await engine.image(name)) return say(`${name} is there already`);
    say(`Making ${name} from the Debian mirror`);
    await makeImage(engine, name, suite, hooks);
  };
  await Promise.all([
    make(BOOTSTRAPPED_INSTALLER, 'bookworm', withMicromamba),
    (async () => {
      for (const suite of suites) await make(bootstrappedBase(suite), suite);
    })(),
  ]);
}

/** The host's micromamba only fetches the release that the default installer image has. */
async function withMicromamba(folder: string): Promise<string[]> {
  const micromamba = await program('micromamba', 'Install it as its documentation says, and put it on PATH.');
  const [prefix, wanted] = [join(folder, 'micromamba'), `micromamba=${MICROMAMBA_RELEASE}`];
  // Unlike `create`, `install` leaves no record in the user's home.
  await mkdir(join(prefix, 'conda-meta'), { recursive: true });
  const args = 'install --yes --no-deps --relocate-prefix /usr/local --override-channels --channel conda-forge';
  const fetched = await execa(micromamba, [...args.split(' '), '--prefix', prefix, wanted], {
    env: { CONDA_PKGS_DIRS: join(folder, 'packages') },
    reject: false,
  });
  if (fetched.failed) throw new SetupError(`Could not get ${wanted} from conda-forge:\n${fetched.stderr.slice(-2000)}`);
  return [
    `--customize-hook=upload ${JSON.stringify(join(prefix, 'bin/micromamba'))} /usr/local/bin/micromamba`,
    '--customize-hook=chmod 755 "$1/usr/local/bin/micromamba"',
    '--customize-hook=mkdir -p "$1/etc/ssl/certs"',
  ];
}

async function makeImage(engine: Engine, name: string, suite: string, hooks?: Hooks): Promise<void> {
  const mmdebstrap = await program(
    'mmdebstrap',
    'On Debian and Ubuntu: apt-get install mmdebstrap debian-archive-keyring.',
  );
  const folder = await mkdtemp(join(tmpdir(), 'compatrix-'));
  try {
    const tar = join(folder, 'image.tar');
    // The host's resolver, name and proxy stay out of the image. With a fixed time, the same packages give the same image.
    const neutral = '--customize-hook=rm -f "$1/etc/resolv.conf" "$1/etc/hostname"';
    const args = [
      '--variant=apt',
      '--quiet',
      ...SLIM,
      neutral,
      WITHOUT_LOGIN,
      ...((await hooks?.(folder)) ?? []),
      suite,
      tar,
      await debianMirror(),
    ];
    const made = await execa(mmdebstrap, args, {
      env: { SOURCE_DATE_EPOCH: String(SOURCE_DATE_EPOCH) },
      reject: false,
    });
    if (made.failed) throw new SetupError(`mmdebstrap could not make ${name}:\n${made.stderr.slice(-2000)}`);
    await engine.importImage(createReadStream(tar), name, ENV);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function program(name: string, remedy: string): Promise<string> {
  const path = await which(name, { nothrow: true });
  if (!path) throw new SetupError(`bootstrap needs ${name}, which is not on PATH. ${remedy}`);
  return path;
}
