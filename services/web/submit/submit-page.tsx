import './submit.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Preview } from '../../../matrix/plan/preview.ts';
import { ApiError } from '../../contract/client.ts';
import { endpoints } from '../../contract/endpoints.ts';
import { go, href } from '../route.ts';
import { maySubmit, useSession } from '../session/session.ts';
import { Empty, Problem } from '../ui/problem.tsx';
import { useAction } from '../ui/use-action.ts';
import { useLoad } from '../ui/use-load.ts';
import { useTitle } from '../ui/use-title.ts';
import { Catalog } from './catalog.tsx';
import { Editor } from './editor.tsx';
import { Plan } from './plan.tsx';
import { type Draft, toSubmission } from './submission.ts';

const STARTER = `name: first-matrix
matrix:
  compiler: [gcc-12, gcc-14]
  opencl: [pocl-7]
targets:
  samples: {recipe: opencl-samples}
`;

const SWITCHES = [
  ['skipPredicted', 'Skip predicted failures'],
  ['allowUnrun', 'Accept tests that no worker can run'],
  ['noCache', 'Reuse nothing'],
  ['verify', 'Build twice and compare'],
] as const;

/** `from` is a run whose matrix file and uploaded sources to start with. */
export function SubmitPage({ from }: { from?: string }): VNode {
  useTitle('New run');
  const session = useSession();
  const { client } = session;
  const [draft, setDraft] = useState<Draft>({ spec: from ? '' : STARTER, options: {} });
  const [planned, setPlanned] = useState<{ draft: Draft; preview: Preview }>();
  const action = useAction();
  const earlier = useLoad(
    async (_, signal) => {
      if (!from) return undefined;
      const call = { params: { id: from }, signal };
      const spec = await (await client.open(endpoints.runSpec, call)).text();
      return { spec, sources: await client.call(endpoints.runSources, call) };
    },
    [from],
  );
  useEffect(() => setDraft((last) => ({ ...last, ...earlier.value })), [earlier.value]);

  if (!maySubmit(session)) {
    return (
      <Empty title="This token only reads">
        <p>
          To start runs, <a href="#/sign-in">sign in</a> with a submitter's or an admin's token.
        </p>
      </Empty>
    );
  }
  const preview = async (): Promise<void> => {
    setPlanned(undefined);
    setPlanned({ draft, preview: await client.call(endpoints.plan, { body: await toSubmission(client, draft) }) });
  };
  const submit = async (): Promise<void> => {
    const run = await client.call(endpoints.submitRun, { body: await toSubmission(client, draft) });
    go(href(['runs', run.id]));
  };
  const mistakes = (action.error instanceof ApiError && action.error.problem.errors) || [];
  return (
    <>
      <h1>New run</h1>
      <div class="submit">
        <form
          onSubmit={(event) => {
            event.preventDefault();
            action.start(preview);
          }}
        >
          <Editor text={draft.spec} mistakes={mistakes} onText={(spec) => setDraft({ ...draft, spec })} />
          <Problem error={mistakes.length > 0 ? undefined : (action.error ?? earlier.error)} />
          <label class="field">
            Archive for path sources (tar, gz, bz2, xz or zip){from && ", in place of that run's"}
            <input type="file" onChange={(event) => setDraft({ ...draft, archive: event.currentTarget.files?.[0] })} />
          </label>
          <div class="switches">
            {SWITCHES.map(([option, label]) => (
              <label>
                <input
                  type="checkbox"
                  onChange={({ currentTarget: { checked } }) =>
                    setDraft({ ...draft, options: { ...draft.options, [option]: checked } })
                  }
                />
                {label}
              </label>
            ))}
          </div>
          <div class="row">
            <button disabled={action.busy}>Preview plan</button>
            <button type="button" class="primary" disabled={action.busy} onClick={() => action.start(submit)}>
              Start run
            </button>
            <span class="muted" role="status">
              {action.busy && 'Sending…'}
            </span>
          </div>
        </form>
        <div>
          {planned && <Plan preview={planned.preview} stale={planned.draft !== draft} />}
          <Catalog />
        </div>
      </div>
    </>
  );
}
