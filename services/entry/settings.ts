import { existsSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../matrix/input-error.ts';
import { choice, count, duration, size } from '../../matrix/spec/forms.ts';
import type { ApiSettings } from '../api/settings.ts';
import { MICROMAMBA_RELEASE } from '../worker/bases/images.ts';
import type { WorkerSettings } from '../worker/settings.ts';

const list = z
  .string()
  .transform((typed) =>
    typed
      .split(/[,\n]/)
      .map((item) => item.trim())
      .filter(Boolean),
  )
  .default([]);
const secret = z.string().min(20, 'use 20 characters or more').optional();

/** Each is read from the variable COMPATRIX_<NAME>. A test checks that docs/settings.md lists them all. */
export const settingsSchema = z.object({
  HOME: z.string().optional(),
  URL: z.url({ protocol: /^https?$/, error: 'expected an address that starts with http:// or https://' }).optional(),
  TOKEN: z.string().trim().optional(),
  REDIS_URL: z.string().optional(),
  REDIS_IMAGE: z.string().default('redis:7-bookworm'),
  LOG_LEVEL: choice(['debug', 'info', 'warn', 'error', 'silent']).optional(),
  DISK_BUDGET: size.prefault('50GB'),

  HOST: z.string().default('127.0.0.1'),
  PORT: count(0, 65_535).default(7878),
  ADMIN_TOKEN: secret,
  WORKER_TOKEN: secret,
  CATALOG: list,
  ALLOWED_BASES: list,
  ALLOWED_HOSTS: list,
  SOURCE_CREDENTIALS: list,
  GPU_WAIT: duration.prefault('5m'),
  WORKER_TIMEOUT: duration.refine((seconds) => seconds >= 3, 'must be 3s or more').prefault('30s'),

  WORKER_NAME: z.string().default(hostname()),
  LABELS: list,
  SLOTS: count(1, 1024).optional(),
  GPUS: z.string().default('auto'),
  INSTALLER_IMAGE: z.string().default(`mambaorg/micromamba:${MICROMAMBA_RELEASE}`),
  INSTALL_NETWORK: z.string().default('host'),
});

export type Settings = z.infer<typeof settingsSchema> & { HOME: string };

/** `flags` win over the environment. An empty variable counts as unset. */
export function readSettings(
  flags: Record<string, string | undefined> = {},
  env: NodeJS.ProcessEnv = process.env,
): Settings {
  const given = Object.keys(settingsSchema.shape).map((name) => [
    name,
    flags[name] ?? (env[`COMPATRIX_${name}`] || undefined),
  ]);
  const { data, error } = settingsSchema.safeParse(Object.fromEntries(given));
  if (error)
    throw new InputError(
      error.issues.map(({ path, message }) => `COMPATRIX_${String(path[0])}: ${message}`).join('\n'),
    );
  return {
    ...data,
    HOME: resolve(data.HOME ?? join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'compatrix')),
  };
}

export function apiSettings(settings: Settings, embedded: boolean): ApiSettings {
  const ownCatalog = join(settings.HOME, 'catalog');
  return {
    home: settings.HOME,
    catalogs: [...(existsSync(ownCatalog) ? [ownCatalog] : []), ...settings.CATALOG],
    allowedBases: settings.ALLOWED_BASES,
    allowedHosts: settings.ALLOWED_HOSTS,
    sourceCredentials: settings.SOURCE_CREDENTIALS,
    gpuWaitSeconds: settings.GPU_WAIT,
    workerTimeoutSeconds: settings.WORKER_TIMEOUT,
    diskBudget: settings.DISK_BUDGET,
    embedded,
  };
}

export function workerSettings(settings: Settings): WorkerSettings {
  return {
    name: settings.WORKER_NAME,
    folder: join(settings.HOME, 'worker'),
    labels: settings.LABELS,
    slots: settings.SLOTS,
    gpus: settings.GPUS,
    installerImage: settings.INSTALLER_IMAGE,
    installNetwork: settings.INSTALL_NETWORK,
    diskBudget: settings.DISK_BUDGET,
  };
}
