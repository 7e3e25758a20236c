// The steps after a choice: the pull, the proof of sight, and the new default.
import { MurError } from '../../base/errors.ts';
import { type Candidate, nameOf, type OllamaServer, pullModel, useModel } from '../../manage/setup.ts';
import { printDefault } from '../model/default.ts';
import { showProgress } from '../report.ts';
import { print, setStatus, tell } from '../terminal.ts';
import { privacyNote } from './words.ts';

const TOOL_IMAGES = {
  relay: "It missed a picture inside a tool's result, so those go after the result (vision.tool_images: relay).",
  text: "It missed a tool's picture, so you are told of each that it does not get (vision.tool_images: text).",
};

export async function pullAndAdopt(server: OllamaServer, model: string): Promise<void> {
  setStatus(`Pulling ${model}…`);
  const pulled = await pullModel(server, model, { onProgress: showProgress }).finally(() => setStatus(''));
  tell(`Pulled ${pulled.model}.`);
  await adopt(pulled);
}

/** Throws when the model does not prove its sight. */
export async function adopt(candidate: Candidate): Promise<void> {
  const name = nameOf(candidate);
  const wait = candidate.local ? ' A model that must first be loaded can take a minute.' : '';
  setStatus(`Showing ${name} a random code…${wait}`);
  const outcome = await useModel(candidate).finally(() => setStatus(''));
  if (!outcome.ok) {
    const cause = outcome.verdict === 'blind' ? 'does not see' : 'could not be asked';
    const remedy = 'Nothing was changed. Pick another model, or mend its server and try again.';
    throw new MurError('model-refused', `${name} ${cause}. ${outcome.detail}`, remedy);
  }
  const { key, isNew, proof, toolImages } = outcome;
  if (proof) tell(`✓ ${name} sees. ${proof.userTurn.detail}`, 'green');
  if (toolImages) tell(TOOL_IMAGES[toolImages]);
  if (isNew) print(`Added ${key}.`);
  printDefault(key, outcome);
  const note = privacyNote(candidate);
  if (note)
    tell(`Note: ${note.startsWith('may') ? `its server ${note}` : note}. To go back: mur model default builtin`);
}
