import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';

const configSchema = z.object({
  currentContext: z.string().optional(),
  credsStore: z.string().optional(),
  credHelpers: z.record(z.string(), z.string()).default({}),
  auths: z
    .record(z.string(), z.object({ auth: z.string().optional(), identitytoken: z.string().optional() }))
    .default({}),
});

export function dockerConfigFolder(env: NodeJS.ProcessEnv): string {
  return env.DOCKER_CONFIG || join(homedir(), '.docker');
}

export async function readDockerConfig(env: NodeJS.ProcessEnv): Promise<z.infer<typeof configSchema>> {
  const file = join(dockerConfigFolder(env), 'config.json');
  return configSchema.parse(existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : {});
}

export interface RegistryLogin {
  serveraddress: string;
  username?: string;
  password?: string;
  identitytoken?: string;
}

/** The name under which Docker Hub's login is stored. */
const HUB = 'https://index.docker.io/v1/';

/** What `docker login` stored for the registry of this image. As for `docker`, a helper's answer wins over the file's. */
export async function registryLogin(
  image: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<RegistryLogin | undefined> {
  const { auths, credHelpers, credsStore } = await readDockerConfig(env);
  const hostOf = (address: string): string => address.replace(/^(https?:\/\/)?(index\.(?=docker\.io))?|\/.*$/g, '');
  const host = hostOf(/^([^/]*[.:][^/]*|localhost)\//.exec(image)?.[1] ?? HUB);
  const serveraddress = host === hostOf(HUB) ? HUB : host;
  const helper = credHelpers[serveraddress] ?? credsStore;
  const told = helper ? await askHelper(helper, serveraddress, env) : undefined;
  if (told) return told;
  const { auth, identitytoken } = Object.entries(auths).find(([address]) => hostOf(address) === host)?.[1] ?? {};
  if (identitytoken) return { serveraddress, identitytoken };
  if (!auth) return undefined;
  const [username, ...password] = Buffer.from(auth, 'base64').toString().split(':');
  return { serveraddress, username, password: password.join(':') };
}

/** A helper fails when it has no login for the registry, and the image may well be public. */
async function askHelper(
  helper: string,
  serveraddress: string,
  env: NodeJS.ProcessEnv,
): Promise<RegistryLogin | undefined> {
  const { execa } = await import('execa');
  const { failed, stdout } = await execa(`docker-credential-${helper}`, ['get'], {
    input: serveraddress,
    env,
    reject: false,
  });
  if (failed) return undefined;
  const { Username, Secret } = z.object({ Username: z.string(), Secret: z.string() }).parse(JSON.parse(stdout));
  if (!Secret) return undefined;
  return Username === '<token>'
    ? { serveraddress, identitytoken: Secret }
    : { serveraddress, username: Username, password: Secret };
}
