import { findModels } from '../../manage/setup.ts';
import { setStatus, tell } from '../terminal.ts';
import { hasOffers, pick } from './picker.ts';

/** The first run's menu. With nothing found it says nothing. */
export async function offerModels(): Promise<boolean> {
  setStatus('Looking for models…');
  const found = await findModels().finally(() => setStatus(''));
  if (!hasOffers(found)) return false;
  tell('Pick the model that looks at your pictures. `mur setup` changes it later.');
  const picked = await pick(found, { orBuiltin: true });
  tell(picked === 'chosen' ? '' : 'Going on with the built-in model.');
  return picked === 'chosen';
}
