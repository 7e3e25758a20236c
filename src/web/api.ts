// What the page and its server say to each other. Both come in one package, so none of it is public.
import type { Asked, Summary } from '../agent/store/conversations.ts';
import type { Step } from '../turn/report/steps.ts';
import type { TurnEvent } from '../turn/types.ts';

export type { Summary };

export interface Overview {
  agents: { name: string; model: string; caveat?: string }[];
  models: string[];
  defaultModel: string;
}

export interface PageTurn {
  id: string;
  asked: Asked['parts'];
  /** Absent while it runs. */
  steps?: Step[];
}

/** `lost` is the page's own, when it can hear no more of a turn that may well go on. */
export type PageEvent = TurnEvent | { type: 'end'; steps: Step[] } | { type: 'lost'; text: string };
