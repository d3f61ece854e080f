import * as z from 'zod';
import { digestSchema } from '../../matrix/digest.ts';
import { outcomeSchema } from '../../matrix/tasks/outcome.ts';
import { pinnedToolchainSchema } from '../../matrix/tasks/pins.ts';
import { taskSchema } from '../../matrix/tasks/task.ts';
import type { Endpoint } from './endpoint.ts';
import { workerProfileSchema } from './resources.ts';

export const HEARTBEAT_MS = 1000;

/** A job names an attempt and nothing else, so Redis never holds a user's data. */
export const jobSchema = z.object({ attempt: z.string() });

export const heartbeatSchema = z.object({
  harness: z.string(),
  profile: workerProfileSchema,
  state: z.enum(['online', 'draining', 'offline']),
  attempts: z.array(z.string()).describe('Those that it is working on'),
  installed: z.array(z.string()).optional().describe('The toolchains on its engine, when that has changed'),
});
export type Heartbeat = z.infer<typeof heartbeatSchema>;

export const ordersSchema = z.object({
  prefix: z.string().describe("Of this server's keys in Redis"),
  queues: z.array(z.object({ name: z.string(), concurrency: z.number() })).describe('Those that it can serve'),
  abort: z.array(z.string()).describe('Attempts that nobody wants any more'),
  ahead: z.array(pinnedToolchainSchema).describe('Toolchains that it will need, to install in spare time'),
});
export type Orders = z.infer<typeof ordersSchema>;

export const assignmentSchema = z.object({
  task: taskSchema,
  cache: z.string().describe("Names the project's compile cache"),
  shareBase: z.boolean().describe('Whether other workers may need a base that no registry has'),
});
export type Assignment = z.infer<typeof assignmentSchema>;

const done = z.object({});
const access = 'worker';

/** What workers call. Each call about an attempt answers 409 once that attempt is no longer the current one. */
export const workerEndpoints = {
  heartbeat: {
    route: 'PUT /v1/workers/:id',
    summary: 'Register, or stay registered',
    access,
    body: heartbeatSchema,
    response: ordersSchema,
  },
  claim: {
    route: 'POST /v1/attempts/:id/claim',
    summary: 'Take an attempt and get its task',
    access,
    body: z.object({ worker: z.string() }),
    response: assignmentSchema,
  },
  appendLog: {
    route: 'PUT /v1/attempts/:id/log',
    summary: "Write part of an attempt's log",
    access,
    query: z.object({ offset: z.coerce.number().int().min(0) }),
    body: 'bytes',
    response: done,
  },
  readBlob: {
    route: 'GET /v1/attempts/:id/files/:digest',
    summary: "Read a source or a build's output",
    access,
    response: 'application/x-tar',
  },
  uploadOutput: {
    route: 'POST /v1/attempts/:id/output',
    summary: "Store a build's output",
    access,
    body: 'bytes',
    response: z.object({ digest: digestSchema }),
  },
  finish: {
    route: 'PUT /v1/attempts/:id/outcome',
    summary: 'Report how an attempt ended',
    access,
    body: outcomeSchema,
    response: done,
  },
  findBase: {
    route: 'GET /v1/bases/:content',
    summary: 'Ask whether a base image is stored',
    access,
    response: z.object({ stored: z.boolean() }),
  },
  uploadBase: {
    route: 'PUT /v1/bases/:content/image',
    summary: 'Store a base image that no registry has',
    access,
    body: 'bytes',
    response: done,
  },
  readBase: {
    route: 'GET /v1/bases/:content/image',
    summary: 'Read a stored base image',
    access,
    response: 'application/x-tar',
  },
} as const satisfies Record<string, Endpoint>;
