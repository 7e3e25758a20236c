import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.ts';
import type { Overview } from '../api.ts';
import { createAgent } from './server.ts';

interface Props {
  overview: Overview;
  onCreated(overview: Overview, name: string): void;
  /** Absent when there is no agent to go back to. */
  onCancel?(): void;
}

export function NewAgent({ overview, onCreated, onCancel }: Props): JSX.Element {
  const [fault, setFault] = useState('');
  const first = useRef<HTMLInputElement>(null);
  useEffect(() => first.current?.focus(), []);
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const name = String(form.get('name')).trim();
    createAgent(name, String(form.get('model'))).then(
      (fresh) => onCreated(fresh, name),
      (error: unknown) => setFault(messageOf(error)),
    );
  };
  return (
    <form class="new-agent" onSubmit={submit}>
      <h2>{onCancel ? 'Create an agent' : 'Create your first agent'}</h2>
      <p class="muted">It sees the pictures that you give it here, and no other file until you grant a folder.</p>
      <label>
        Name
        <input ref={first} name="name" required placeholder="car-eye" autocomplete="off" autocapitalize="none" />
      </label>
      <label>
        Model
        <select name="model">
          <option value="">The default ({overview.defaultModel})</option>
          {overview.models.map((key) => (
            <option key={key}>{key}</option>
          ))}
        </select>
      </label>
      {fault && (
        <p class="failure" role="alert">
          {fault}
        </p>
      )}
      <div class="row">
        <button type="submit" class="primary">
          Create
        </button>
        {onCancel && (
          <button type="button" class="framed" onClick={onCancel}>
            Cancel
          </button>
        )}
      </div>
    </form>
  );
}
