// How `ask_agent` reaches another agent of this home.
import { AgentFolder } from '../../agent/folder.ts';
import type { AskAgent } from '../../tools/ask-agent.ts';
import { AgentClient } from './client.ts';
import { fileParts } from './file-parts.ts';

export const askAgent: AskAgent = async (agent, { text, files, via }, signal) => {
  const client = new AgentClient(AgentFolder.existing(agent));
  const outgoing = files.map(({ content, ...file }) => ({
    ...file,
    read: async () => (Buffer.isBuffer(content) ? content : content()),
  }));
  return client.send({ parts: [{ text }, ...(await fileParts(outgoing, text))], metadata: { via } }, () => {}, signal);
};
