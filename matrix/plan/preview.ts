import * as z from 'zod';
import { combinationSchema } from '../result.ts';

const predictionSchema = z.object({ cause: z.string(), reason: z.string() });
export type Prediction = z.infer<typeof predictionSchema>;

/** What a run would do, as far as is known without running anything. */
export const previewSchema = z.object({
  name: z.string(),
  cells: z.array(
    combinationSchema.extend({
      buildReused: z.boolean().describe('An earlier build had the inputs that this one had when last resolved'),
      predicted: predictionSchema.optional().describe('Why it is expected to fail'),
    }),
  ),
  untested: z.array(combinationSchema),
  builds: z.number().describe('Distinct builds'),
  toolchains: z.array(z.object({ axis: z.string(), label: z.string(), provider: z.string(), installed: z.boolean() })),
});
export type Preview = z.infer<typeof previewSchema>;
