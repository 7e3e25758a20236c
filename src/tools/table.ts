// The built-in tools: where each is offered, and what the chat and the page show of a call.
// A tool's code and schema load only where it is offered.
import type { AskAgent } from './ask-agent.ts';
import type { SearchHistory } from './search-history.ts';
import type { BuiltInTool } from './tool.ts';

/**
 * `owner` is an agent's turn that its owner began.
 * `look` offers some tools for a document or a video, and others for several pictures or a folder.
 * `look-outputs` is a `look` whose caller takes pictures in the reply.
 */
export type Offer = 'agent' | 'owner' | 'mcp' | 'look-document' | 'look-several' | 'look-folder' | 'look-outputs';

/** What an agent's profile says of its tools. */
interface ToolSettings {
  oversize?: 'error' | 'fit';
  peers?: { self: string; allowed: readonly string[]; ask: AskAgent };
  searchHistory?: SearchHistory;
}

export interface CallDisplay {
  /** The first of these arguments that a call has is shown. No other is, since one may be a password. */
  subject: string[];
  /** The call's `page`, `region` and `at` are shown too. */
  showsView?: boolean;
}

interface ToolEntry extends CallDisplay {
  offers: Offer[];
  load(settings: ToolSettings): Promise<BuiltInTool | undefined>;
}

/** In the order in which the model gets them. */
const TOOLS: Record<string, ToolEntry> = {
  read_file: {
    offers: ['agent'],
    subject: ['path'],
    load: async ({ oversize = 'error' }) => (await import('./read-file.ts')).readFileTool(oversize),
  },
  list_dir: {
    offers: ['agent'],
    subject: ['path'],
    load: async () => (await import('./list-dir.ts')).listDirTool,
  },
  view_image: {
    offers: ['agent', 'mcp', 'look-document', 'look-folder'],
    subject: ['path', 'id'],
    showsView: true,
    load: async () => (await import('./view-image.ts')).viewImageTool,
  },
  read_text: {
    offers: ['agent', 'mcp', 'look-document', 'look-folder'],
    subject: ['path', 'id'],
    showsView: true,
    load: async () => (await import('./read-text.ts')).readTextTool,
  },
  find_text: {
    offers: ['agent', 'mcp', 'look-document', 'look-folder'],
    subject: ['path', 'id'],
    load: async () => (await import('./find-text.ts')).findTextTool,
  },
  search_files: {
    offers: ['agent', 'mcp', 'look-folder'],
    subject: ['path'],
    load: async () => (await import('./search-files.ts')).searchFilesTool,
  },
  compare_images: {
    offers: ['agent', 'mcp', 'look-several'],
    subject: [],
    showsView: true,
    load: async () => (await import('./compare-images.ts')).compareImagesTool,
  },
  show_image: {
    offers: ['agent', 'mcp', 'look-outputs'],
    subject: ['path', 'id'],
    showsView: true,
    load: async () => (await import('./show-image.ts')).showImageTool,
  },
  search_history: {
    offers: ['owner'],
    subject: ['query'],
    load: async ({ searchHistory }) =>
      searchHistory && (await import('./search-history.ts')).searchHistoryTool(searchHistory),
  },
  ask_agent: {
    offers: ['agent'],
    subject: ['agent'],
    load: async ({ peers }) =>
      peers?.allowed.length
        ? (await import('./ask-agent.ts')).askAgentTool(peers.self, peers.allowed, peers.ask)
        : undefined,
  },
};

/** An MCP server does not say which of its tools' arguments are safe to show. */
const OTHER_TOOL: CallDisplay = { subject: ['path', 'id', 'url', 'agent'] };

export async function toolsFor(offer: Offer, settings: ToolSettings = {}): Promise<BuiltInTool[]> {
  const offered = Object.values(TOOLS).filter(({ offers }) => offers.includes(offer));
  return (await Promise.all(offered.map(({ load }) => load(settings)))).flatMap((tool) => tool ?? []);
}

export function displayOf(name: string): CallDisplay {
  return (Object.hasOwn(TOOLS, name) && TOOLS[name]) || OTHER_TOOL;
}
