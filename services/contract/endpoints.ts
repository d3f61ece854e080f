import * as z from 'zod';
import { previewSchema } from '../../matrix/plan/preview.ts';
import { runSchema, runSummarySchema } from '../../matrix/result.ts';
import type { Endpoint } from './endpoint.ts';
import * as resources from './resources.ts';

const submission = { body: 'matrix', query: resources.runOptionsSchema.omit({ paths: true }) } as const;
const project = z.object({ project: z.string() });
const axisList = z.string().describe('Axis names with commas between; version:AXIS means the probed version');
const tableQuery = z.object({
  format: z
    .string()
    .default('json')
    .describe('json, terminal, markdown, csv, junit, html, badge, requirements or github'),
  rows: axisList.optional(),
  columns: axisList.optional(),
});

/** What people, the page and CI call. */
export const endpoints = {
  uploadSource: {
    route: 'POST /v1/sources',
    summary: 'Store an archive (tar, gz, bz2, xz or zip) and get its digest',
    access: 'submitter',
    query: project,
    body: 'bytes',
    status: 201,
    response: z.object({ digest: z.string() }),
  },
  findSource: {
    route: 'GET /v1/sources/:digest',
    summary: 'Ask whether a source is stored already',
    access: 'submitter',
    query: project,
    response: z.object({ stored: z.boolean() }),
  },
  plan: {
    route: 'POST /v1/plans',
    summary: 'Check a matrix and preview its run',
    access: 'submitter',
    ...submission,
    response: previewSchema,
  },
  lock: {
    route: 'POST /v1/locks',
    summary: 'Resolve the bases, toolchains and remote sources of a matrix, and get its lock file',
    access: 'submitter',
    body: 'matrix',
    query: submission.query.extend({ update: resources.flagSchema.optional() }),
    response: 'text/yaml',
  },
  submitRun: {
    route: 'POST /v1/runs',
    summary: 'Start a run. A repeated Idempotency-Key header gives the first run again',
    access: 'submitter',
    ...submission,
    status: 201,
    response: runSchema,
  },
  listRuns: {
    route: 'GET /v1/runs',
    summary: 'List runs, newest first',
    access: 'viewer',
    query: z.object({
      project: z.string().optional(),
      branch: z.string().optional(),
      limit: z.coerce.number().int().min(1).max(200).default(50),
      before: z.string().optional().describe('The next field of the page before'),
    }),
    response: z.object({ runs: z.array(runSummarySchema), next: z.string().optional() }),
  },
  getRun: {
    route: 'GET /v1/runs/:id',
    summary: 'Read a run, and optionally wait for its end',
    access: 'viewer',
    query: z.object({ wait: z.string().optional().describe('Seconds, or a duration such as 10m; at most an hour') }),
    response: runSchema,
  },
  runEvents: {
    route: 'GET /v1/runs/:id/events',
    summary: 'Follow a run: a cell event per changed cell, then a run event with the summary; ends with the run',
    access: 'viewer',
    response: 'text/event-stream',
  },
  runTable: {
    route: 'GET /v1/runs/:id/table',
    summary: 'Read a run as a report',
    access: 'viewer',
    query: tableQuery,
    response: '*/*',
  },
  runSpec: {
    route: 'GET /v1/runs/:id/spec',
    summary: 'Read the matrix file of a run',
    access: 'viewer',
    response: 'text/plain',
  },
  runSources: {
    route: 'GET /v1/runs/:id/sources',
    summary: "Give the digests of a run's path sources, as options for another run",
    access: 'viewer',
    response: z.object({ source: z.string().optional(), paths: z.record(z.string(), z.string()).optional() }),
  },
  cancelRun: { route: 'POST /v1/runs/:id/cancel', summary: 'Cancel a run', access: 'submitter', response: runSchema },
  rerun: {
    route: 'POST /v1/runs/:id/rerun',
    summary: 'Submit the same matrix and sources again',
    access: 'submitter',
    query: resources.runOptionsSchema.pick({ noCache: true }),
    status: 201,
    response: runSchema,
  },
  getCell: {
    route: 'GET /v1/cells/:id',
    summary: 'Read a cell and its history',
    access: 'viewer',
    response: resources.cellDetailSchema,
  },
  cellLog: {
    route: 'GET /v1/cells/:id/log',
    summary: "Read a cell's log: the build, then each test",
    access: 'viewer',
    query: z.object({ follow: resources.flagSchema.optional().describe('Keep sending until the cell ends') }),
    response: 'text/plain',
  },
  cellArtifact: {
    route: 'GET /v1/cells/:id/artifact',
    summary: 'Download an artifact',
    access: 'viewer',
    query: z.object({ path: z.string() }),
    response: 'application/octet-stream',
  },
  listProjects: {
    route: 'GET /v1/projects',
    summary: 'List the projects that the token may read, or the public ones',
    access: 'anyone',
    response: z.object({ projects: z.array(resources.projectSchema) }),
  },
  updateProject: {
    route: 'PUT /v1/projects/:name',
    summary: "Make a project's table and badge public or private",
    access: 'admin',
    body: resources.projectSchema.pick({ public: true }),
    response: resources.projectSchema,
  },
  projectTable: {
    route: 'GET /v1/projects/:name/table',
    summary: "Read a project's newest finished run that is no pull request. Without a token it holds no log text",
    access: 'anyone',
    query: tableQuery.extend({ branch: z.string().optional() }),
    response: '*/*',
  },
  projectBadge: {
    route: 'GET /v1/projects/:name/badge.svg',
    summary: "Read a project's badge",
    access: 'anyone',
    query: z.object({ branch: z.string().optional() }),
    response: 'image/svg+xml',
  },
  listWorkers: {
    route: 'GET /v1/workers',
    summary: 'List workers and queues',
    access: 'viewer',
    response: resources.fleetSchema,
  },
  listToolchains: {
    route: 'GET /v1/toolchains',
    summary: 'List the catalog',
    access: 'viewer',
    response: z.object({ axes: z.array(resources.axisListingSchema) }),
  },
  listTargets: {
    route: 'GET /v1/targets',
    summary: 'List the built-in recipes',
    access: 'viewer',
    response: z.object({ targets: z.array(resources.recipeListingSchema) }),
  },
  whoami: {
    route: 'GET /v1/me',
    summary: 'Read what the token may do',
    access: 'token',
    response: resources.tokenSchema,
  },
  createToken: {
    route: 'POST /v1/tokens',
    summary: 'Make a token. Its secret is shown only here',
    access: 'admin',
    body: resources.grantSchema,
    status: 201,
    response: resources.tokenSchema.extend({ secret: z.string() }),
  },
  listTokens: {
    route: 'GET /v1/tokens',
    summary: 'List tokens',
    access: 'admin',
    response: z.object({ tokens: z.array(resources.tokenSchema) }),
  },
  revokeToken: {
    route: 'DELETE /v1/tokens/:id',
    summary: 'Revoke a token',
    access: 'admin',
    response: resources.tokenSchema,
  },
  gc: {
    route: 'POST /v1/gc',
    summary: 'Evict the sources, outputs and logs that were used longest ago, down to a budget',
    access: 'admin',
    query: z.object({ budget: z.coerce.number().min(0).optional().describe("Bytes; by default the server's") }),
    response: resources.evictedSchema,
  },
  health: {
    route: 'GET /healthz',
    summary: 'Check the record and Redis',
    access: 'anyone',
    response: z.object({ status: z.literal('ok') }),
  },
  metrics: { route: 'GET /metrics', summary: 'Prometheus metrics', access: 'viewer', response: 'text/plain' },
  matrixSchema: {
    route: 'GET /compatrix.schema.json',
    summary: 'The JSON Schema of the matrix file, for editors',
    access: 'anyone',
    response: z.looseObject({}),
  },
  openapi: { route: 'GET /openapi.json', summary: 'This document', access: 'anyone', response: z.looseObject({}) },
} as const satisfies Record<string, Endpoint>;
