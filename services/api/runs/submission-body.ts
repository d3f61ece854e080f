import { DataFile } from '../../../matrix/spec/document.ts';
import { isRecord } from '../../../matrix/spec/forms.ts';
import { DEFAULT_FILE } from '../../../matrix/spec/spec.ts';
import { type RunOptions, type Submission, submissionSchema } from '../../contract/resources.ts';

/** A body is a matrix file, or `{spec, lock, options}`. It is never read as plain JSON, where 12.10 would be 12.1. */
export function readSubmission(body: string, query: RunOptions): Submission & { options: RunOptions } {
  const asItIs = { spec: body, options: query };
  // Saves parsing most matrix files twice.
  if (!/\bspec\b/.test(body)) return asItIs;
  const file = new DataFile(query.file ?? DEFAULT_FILE, body);
  if (!isRecord(file.data) || !('spec' in file.data)) return asItIs;
  const asText = (part: unknown): unknown =>
    isRecord(part) ? JSON.stringify(part, undefined, 2) : (part ?? undefined);
  const submission = file.parse(submissionSchema, {
    ...file.data,
    spec: asText(file.data.spec),
    lock: asText(file.data.lock),
  });
  return { ...submission, options: { ...query, ...submission.options } };
}
