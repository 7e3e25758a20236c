// The routes of the page's server, as functions.
import type {
  AttachedFiles,
  ConversationList,
  ConversationQuery,
  MessageOptions,
  OriginalQuery,
  Overview,
  PageFacts,
  SetupEvent,
  SetupFacts,
  SetupRequest,
  SheetQuery,
  TableAction,
  TableRequest,
  Thread,
  TurnSteps,
} from '../../api.ts';
import { get, post, postForEvents, request, urlOf } from './http.ts';

export interface Route {
  agent: string;
  /** Empty for a conversation that has not begun. */
  context: string;
}

export interface Message extends MessageOptions {
  text?: string;
  files?: File[];
}

const at = (agent: string): string => `/agents/${encodeURIComponent(agent)}`;

export const getOverview = (signal?: AbortSignal): Promise<Overview> => get(urlOf('/agents'), signal);
export const postAgent = (name: string, model: string): Promise<Overview> =>
  post(urlOf('/agents'), JSON.stringify({ name, model }));
export const postStart = (agent: string): Promise<unknown> => post(urlOf(`${at(agent)}/start`));
export const postRestart = (agent: string): Promise<Overview> => post(urlOf(`${at(agent)}/restart`));
export const postModel = (agent: string, key: string): Promise<Overview> => post(urlOf(`${at(agent)}/model`, { key }));

export async function postFind(url: string | undefined, signal: AbortSignal): Promise<SetupFacts> {
  return (await request(urlOf('/setup/find', { url }), { method: 'POST', signal })).json();
}
export const postUse = (setup: SetupRequest, signal: AbortSignal): AsyncGenerator<SetupEvent> =>
  postForEvents(urlOf('/setup/use'), JSON.stringify(setup), signal);

export const getConversations = (agent: string, query: ConversationQuery): Promise<ConversationList> =>
  get(urlOf(`${at(agent)}/history`, { ...query }));
export const postForget = ({ agent, context }: Route): Promise<unknown> =>
  post(urlOf(`${at(agent)}/forget`, { context }));

export const getThread = ({ agent, context }: Route, limit: number): Promise<Thread> =>
  get(urlOf(`${at(agent)}/thread`, { context, limit }));
export const postStop = ({ agent, context }: Route): Promise<unknown> => post(urlOf(`${at(agent)}/stop`, { context }));
export const postPassword = ({ agent, context }: Route, password: string): Promise<unknown> =>
  post(urlOf(`${at(agent)}/unlock`, { context }), password);
export const postGrant = (agent: string, id: string, path: string): Promise<unknown> =>
  post(urlOf(`${at(agent)}/turns/${id}/grant`, { path }));

/** Whether the agent got the request that had this `delivery`. It waits for one that is still on its way. */
export const getArrival = (delivery: string): Promise<boolean> => get(urlOf(`/deliveries/${delivery}`));

export function postTurn({ agent, context }: Route, message: Message, delivery?: string): Promise<TurnSteps> {
  return post(urlOf(`${at(agent)}/turns`, { delivery }), formOf(message, { context }));
}

/** `message` has the question or the file, for an action that takes one. */
export function postTable<Action extends TableAction>(
  agent: string,
  action: Action,
  request: TableRequest<Action>,
  message: Message = {},
  delivery?: string,
): Promise<unknown> {
  return post(
    urlOf(`${at(agent)}/tables/${action}`, { delivery }),
    formOf(message, { request: JSON.stringify(request) }),
  );
}

export async function getSheet(agent: string, query: SheetQuery): Promise<Blob> {
  return (await request(urlOf(`${at(agent)}/tables/sheet`, { ...query }))).blob();
}

function formOf({ text = '', files = [], ...options }: Message, more: Record<string, string>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries({ ...more, text, options: JSON.stringify(options) }))
    form.set(name, value);
  for (const file of files) form.append('file', file);
  return form;
}

/** Lets a file be drawn before it is sent. Gives its hash. */
export const postOriginal = (agent: string, file: File): Promise<string> => post(urlOf(`${at(agent)}/originals`), file);
export const getAttached = (agent: string, sha256: string): Promise<AttachedFiles> =>
  get(urlOf(`${at(agent)}/originals/${sha256}/attached`));
export const getFacts = (agent: string, sha256: string, page: number): Promise<PageFacts> =>
  get(urlOf(`${at(agent)}/originals/${sha256}/facts`, { page }));
export const originalUrl = (agent: string, sha256: string, { region, ...view }: OriginalQuery): string =>
  urlOf(`${at(agent)}/originals/${sha256}`, { ...view, region: region && JSON.stringify(region) });
export const sentUrl = (agent: string, sha256: string): string => urlOf(`${at(agent)}/sent/${sha256}`);
