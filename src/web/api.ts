// What the page and its server say to each other. Both come in one package, so none of it is public.
import type { Summary, TurnSteps } from '../transport/owner-api.ts';
import type { Step } from '../turn/report/steps.ts';
import type { TurnEvent } from '../turn/types.ts';

export type { Summary, TurnSteps };

export interface Overview {
  agents: { name: string; model: string; caveat?: string }[];
  models: string[];
  defaultModel: string;
}

/** `lost` is the page's own, when it can hear no more of a turn that may well go on. */
export type PageEvent = TurnEvent | { type: 'end'; steps: Step[] } | { type: 'lost'; text: string };
