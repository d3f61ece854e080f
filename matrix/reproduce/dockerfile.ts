import { assignments } from '../cell/shell-text.ts';
import { InputError } from '../input-error.ts';
import { type BasePin, installValues } from '../tasks/pins.ts';
import type { Environment } from '../tasks/task.ts';
import { type ImageSettings, type Installed, installedOf, OPEN_FOLDERS } from './baked-image.ts';

/** The files of a folder that `docker build` turns into a cell's image, but for the scripts of images/scripts. */
export function buildContext(
  environment: Environment,
  settings: ImageSettings,
  installer: string,
): Record<string, string> {
  const toolchains = installedOf(environment);
  return {
    Dockerfile: dockerfile(environment.base, toolchains, settings, installer),
    'image.lock': imageLock(environment.base, toolchains),
    ...Object.fromEntries(toolchains.flatMap(kitOf)),
  };
}

function kitOf(toolchain: Installed): [path: string, text: string][] {
  const { axis, install } = toolchain;
  const strange = [axis, ...Object.keys(install?.files ?? {})].find((name) => name.split(/[/\\]/).includes('..'));
  if (strange) throw new Error(`The toolchain's file "${strange}" lies outside its folder.`);
  return [
    [`toolchains/${axis}/job.sh`, assignments(installValues(toolchain))],
    ...Object.entries(install?.files ?? {}).map(([name, text]): [string, string] => [
      `toolchains/${axis}/files/${name}`,
      text,
    ]),
  ];
}

function imageLock({ image, arch, glibc, content, debs = [] }: BasePin, toolchains: Installed[]): string {
  const lines = [
    '# The exact conda-forge files that the Dockerfile installs. A "tool" is used to build a toolchain and not kept.',
    `# Solved for ${image} (${arch}, glibc ${glibc}, content ${content}).`,
    ...debs.map((deb) => `# The base has ${deb}`),
    ...toolchains.flatMap(({ axis, solution }) => [
      ...(solution?.packages ?? []).map((file) => `${axis} package ${file}`),
      ...(solution?.tools ?? []).map((file) => `${axis} tool ${file}`),
    ]),
  ];
  return `${lines.join('\n')}\n`;
}

function dockerfile(base: BasePin, toolchains: Installed[], settings: ImageSettings, installer: string): string {
  const { variables, user, folder, entrypoint, command, description } = settings;
  const summary = description.replace(/\s+/g, ' ');
  const lines = [
    `# The environment of ${summary}`,
    '# Build it with "docker build .". Behind a TLS proxy, first put its CA bundle here as site-ca.crt.',
    '# That file and CONDA_CHANNEL_ALIAS reach only the stages that install, and not the image.',
    '',
    ...(base.image.includes('@') ? [] : ['# No registry has this base: bring it with "docker save", or name another.']),
    `ARG BASE=${quoted('BASE', base.image)}`,
    '# Any image with bash and micromamba.',
    `ARG INSTALLER=${quoted('INSTALLER', installer)}`,
    '',
    'FROM $INSTALLER AS installer',
    'USER 0',
    'COPY . /kit',
    '',
    ...toolchains.flatMap(({ axis, label }) => [
      `# ${axis} ${label}`,
      `FROM installer AS install-${axis}`,
      'ARG CONDA_CHANNEL_ALIAS',
      `RUN ${list(['bash', '/kit/bake.sh', axis])}`,
      '',
    ]),
    'FROM $BASE',
    'USER 0',
    `RUN ${list(['install', '-d', '-m', '777', '-o', user.split(':')[0] ?? '', ...OPEN_FOLDERS])}`,
    ...toolchains.map(({ axis, prefix }) => `COPY --from=install-${axis} ${prefix} ${prefix}`),
    `ENV ${Object.entries(variables)
      .map(([name, value]) => `${name}=${quoted(name, value)}`)
      .join(' \\\n    ')}`,
    `LABEL org.opencontainers.image.description=${quoted('The description', summary)}`,
    `USER ${user}`,
    `WORKDIR ${folder}`,
    `ENTRYPOINT ${list(entrypoint)}`,
    `CMD ${list(command)}`,
  ];
  return `${lines.join('\n')}\n`;
}

function list(words: string[]): string {
  return `[${words.map((word) => JSON.stringify(word)).join(', ')}]`;
}

function quoted(name: string, value: string): string {
  if (/[\r\n]/.test(value)) throw new InputError(`${name} has several lines, which a Dockerfile cannot express.`);
  return `"${value.replace(/["$\\]/g, '\\$&')}"`;
}
