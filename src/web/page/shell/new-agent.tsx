import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { SetupLink } from '../setup/setup-link.tsx';
import { createAgent, overview } from '../state/agents.ts';
import { Failure } from '../widgets/failure.tsx';

export function NewAgent({ isFirst }: { isFirst?: boolean }): JSX.Element {
  const [fault, setFault] = useState('');
  const first = useRef<HTMLInputElement>(null);
  useEffect(() => first.current?.focus(), []);
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    createAgent(String(form.get('name')).trim(), String(form.get('model'))).catch((error: unknown) =>
      setFault(messageOf(error)),
    );
  };
  return (
    <form class="form" onSubmit={submit}>
      {isFirst && <h1>Create your first agent</h1>}
      <p class="muted">It sees the pictures that you give it here, and no other file until you allow it.</p>
      <label>
        Name
        <input ref={first} name="name" required placeholder="car-eye" autocomplete="off" autocapitalize="none" />
      </label>
      <label>
        Model
        <select name="model">
          <option value="">The default ({overview.value?.defaultModel})</option>
          {overview.value?.models.map((key) => (
            <option key={key}>{key}</option>
          ))}
        </select>
      </label>
      <Failure text={fault} />
      <div class="row">
        <button type="submit" class="primary">
          Create
        </button>
        {isFirst && overview.value?.defaultModel === 'builtin' && <SetupLink />}
      </div>
    </form>
  );
}
