import type { Traits } from '../../models/capabilities/providers.ts';
import type { Strategy } from '../state.ts';
import { capableModel } from './capable-model.ts';
import { weakModel } from './weak-model.ts';

export function strategyFor({ isSmallModel }: Traits): Strategy {
  return isSmallModel ? weakModel : capableModel;
}
