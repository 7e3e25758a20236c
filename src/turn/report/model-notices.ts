import type { Model } from '../../models/model.ts';
import type { Notice } from './notice.ts';

/** What a user should hear before this model answers. */
export function modelNotices({ overlooked: [other] }: Model): Notice[] {
  return other ? [{ kind: 'small-model-is-default', other }] : [];
}
