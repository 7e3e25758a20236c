import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import type { Region, Size } from '../../../image/geometry.ts';
import { getFacts, originalUrl } from '../server/calls.ts';
import { postPreview, postWatch } from '../server/watch-calls.ts';
import { agentName } from '../state/route.ts';
import { RegionDrag } from '../viewer/region-drag.tsx';
import { RegionFields } from '../viewer/region-fields.tsx';
import { Failure } from '../widgets/failure.tsx';

export function AddWatch({ onDone }: { onDone(): void }): JSX.Element {
  const [source, setSource] = useState('');
  const [preview, setPreview] = useState<{ sha256: string; size: Size }>();
  const [region, setRegion] = useState<Region>();
  const [{ busy = '', fault = '' }, setProgress] = useState<{ busy?: string; fault?: string }>({});
  const isCamera = source.includes('://');

  const attempt = (doing: string, work: () => Promise<void>): void => {
    if (busy) return;
    setProgress({ busy: doing });
    work().then(
      () => setProgress({}),
      (error: unknown) => setProgress({ fault: messageOf(error) }),
    );
  };
  const changeSource = (event: JSX.TargetedInputEvent<HTMLInputElement>): void => {
    setSource(event.currentTarget.value);
    setPreview(undefined);
    setRegion(undefined);
  };
  const showPreview = async (): Promise<void> => {
    const sha256 = await postPreview(agentName.value, source);
    setPreview({ sha256, size: await getFacts(agentName.value, sha256, 1) });
  };
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const filled = Object.fromEntries([...new FormData(event.currentTarget)].filter(([, value]) => value));
    const box = region && [region.x, region.y, region.width, region.height].join();
    attempt('Adding it, and restarting the agent…', () =>
      postWatch(agentName.value, { id: '', ask: '', ...filled, source, region: box }).then(onDone),
    );
  };
  return (
    <form class="form" onSubmit={submit}>
      <Field name="id" label="Name" placeholder="porch" required />
      <Field
        label="Camera URL or folder"
        placeholder="rtsp://cam.local/live"
        required
        value={source}
        onInput={changeSource}
      />
      {isCamera && (
        <button type="button" class="framed" onClick={() => attempt('Fetching a picture…', showPreview)}>
          Preview
        </button>
      )}
      {preview && (
        <>
          <p class="muted">Drag over the part in which changes count.</p>
          <div class="preview">
            <img alt="What the camera shows now" src={originalUrl(agentName.value, preview.sha256, { edge: 1280 })} />
            <RegionDrag size={preview.size} region={region} onChange={setRegion} />
          </div>
          <RegionFields size={preview.size} region={region} onChange={setRegion} />
        </>
      )}
      <Field name="ask" label="Question" placeholder="Who or what is this?" required />
      <Field name="fields" label="Fields (optional)" placeholder="person:boolean, parcel:boolean" />
      {!isCamera && <Field name="out" label="Sheet for the rows (optional)" placeholder="~/expenses.xlsx" />}
      <Field name="ntfy" label="ntfy topic to tell (optional)" placeholder="https://ntfy.sh/my-door" />
      <Field name="when" label="Tell only where this field is true (optional)" placeholder="parcel" />
      <Failure text={fault} />
      <div class="row">
        <button type="submit" class="primary">
          Add
        </button>
        <button type="button" class="framed" onClick={onDone}>
          Cancel
        </button>
        <small role="status">{busy}</small>
      </div>
    </form>
  );
}

function Field({ label, ...input }: { label: string } & JSX.InputHTMLAttributes<HTMLInputElement>): JSX.Element {
  return (
    <label>
      {label}
      <input autocomplete="off" autocapitalize="none" {...input} />
    </label>
  );
}
