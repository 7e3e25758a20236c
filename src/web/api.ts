// What the page and its server say to each other. Both come in one package, so none of it is public.

import type { Progress } from '../base/progress.ts';
import type { Region, Size } from '../image/geometry.ts';
import type { Candidate, Chosen, Skipped } from '../manage/setup.ts';
import type { Selection } from '../media/picture.ts';
import type {
  AskedPart,
  ConversationList,
  ConversationQuery,
  Correction,
  Corrections,
  RowName,
  StoredTable,
  Summary,
  TableQuestion,
  Thread,
  TimelinePage,
  TurnSteps,
} from '../transport/owner-api.ts';
import type { TableRequests } from '../transport/owner-requests.ts';
import type { QuestionOptions } from '../turn/question.ts';
import type { Step } from '../turn/report/steps.ts';
import type { TurnEvent } from '../turn/types.ts';

export type {
  AskedPart,
  Chosen,
  ConversationList,
  ConversationQuery,
  Correction,
  Corrections,
  RowName,
  StoredTable,
  Summary,
  TableQuestion,
  Thread,
  TimelinePage,
  TurnSteps,
};

export interface Overview {
  agents: AgentFacts[];
  models: string[];
  defaultModel: string;
}

export interface AgentFacts {
  name: string;
  /** The model that would get a picture now, and the one that describes pictures for it. */
  model: string;
  describer?: string;
  /** What its settings name, when it is still running with another. */
  nextModel?: string;
  caveat?: string;
  /** The folders that it may read. */
  folders: string[];
  /** All the paths that it may read, files too. */
  grants: string[];
  /** Present while it runs. */
  pid?: number;
  /** It changes with its conversations. */
  revision: string;
}

export interface ModelChoice extends Omit<Candidate, 'baseUrl'> {
  id: string;
  /** The model's key, when only models.yaml knows of it. */
  savedAs?: string;
  /** One of a long list, shown on request. */
  isExtra?: boolean;
}

export interface SetupFacts {
  choices: ModelChoice[];
  /** The Ollama that a pull goes to. */
  ollama?: { host: string; local: boolean };
  pullOffer?: { model: string; bytes: number };
  /** How many models were left out for that. */
  withoutVision: number;
  skipped: Skipped[];
}

export interface SetupRequest {
  /** Where the choice was found, in place of the usual ports. */
  url?: string;
  pick: { id: string } | { pull: string };
}

/** The stream that answers a `SetupRequest`. It ends with `chosen` or `failed`. */
export type SetupEvent =
  | Extract<Progress, { type: 'progress' }>
  | { type: 'checking'; model: string }
  | { type: 'chosen'; chosen: Chosen }
  | { type: 'failed'; message: string };

/** The field `options` of a message's form. */
export interface MessageOptions extends QuestionOptions {
  /** Without it, the form's files as they are. */
  attachments?: AttachmentOptions[];
  /** In place of `schema`. With either, `evidence` is on unless it is turned off. */
  fields?: string;
  retry?: boolean;
  replace?: boolean;
  standalone?: boolean;
}

/** An attachment's bytes are the form's next file, unless one of its last four fields is set. */
export interface AttachmentOptions {
  name: string;
  view?: Selection;
  /** The agent has them. */
  sha256?: string;
  /** The page's server has them. */
  inside?: InnerFile;
  tooLarge?: number;
  /** Nobody has them: they did not arrive with the question that is asked again. */
  isMissing?: boolean;
}

/** A file inside a ZIP or a mail that was uploaded. */
export interface InnerFile {
  sha256: string;
  path: string;
}

export interface AttachedFiles {
  paths: string[];
  /** Words on what else the file holds, such as hidden files. */
  leftOut: string;
}

/** The part of an original to draw. */
export interface OriginalQuery {
  page?: number;
  /** What a video or an animation shows at that second. */
  at?: number;
  region?: Region;
  /** For a smaller copy. */
  edge?: number;
}

/** One page of an original, in the units of a region. */
export interface PageFacts extends Size {
  pages: number;
  /** The length of a video or an animation. */
  seconds?: number;
}

export type TableAction = keyof TableRequests;
/** The field `request` of a form. The question and the file come in the fields of a message. */
export type TableRequest<Action extends TableAction> = Omit<TableRequests[Action], 'question' | 'file'>;

export type SheetKind = 'csv' | 'xlsx';

export interface SheetQuery {
  /** The conversation, and how many of its turns the page shows. */
  context: string;
  limit: number;
  /** A table's id, or that of a turn with fields. */
  table: string;
  kind: SheetKind;
  /** For a CSV with a row for each line of this list. */
  list?: string;
}

export type PageEvent = TurnEvent | ({ type: 'end'; steps: Step[] } & Partial<TurnSteps>);

/** What a tab says on its live connection: the turn that it wants to hear from now on, if any. */
export interface Following {
  turn?: { agent: string; id: string };
}

/** What the tab receives. `overview` or `fault` comes every second, which shows that the connection is alive. */
export type LiveMessage =
  | { type: 'overview'; overview: Overview }
  | { type: 'fault'; text: string }
  /** The turn's events follow, from its first. */
  | { type: 'replay'; id: string }
  | { type: 'event'; id: string; event: PageEvent };

/** The keys of a watch in the profile that the page can set. */
export type NewWatch = Record<'id' | 'source' | 'ask', string> &
  Partial<Record<'fields' | 'when' | 'region' | 'ntfy' | 'out', string>>;
