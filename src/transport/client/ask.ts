// How `ask_agent` reaches another agent of this home.

import { AgentFolder } from '../../agent/folder.ts';
import { messageOf } from '../../base/errors.ts';
import { Unshowable } from '../../image/unshowable.ts';
import type { AskAgent } from '../../tools/ask-agent.ts';
import { AgentClient } from './client.ts';
import { ConversationsClient } from './conversations.ts';
import { fileParts } from './file-parts.ts';

export const askAgent: AskAgent = async (agent, { text, files, via }, signal) => {
  const folder = AgentFolder.existing(agent);
  const outgoing = files.map(({ content, ...file }) => ({
    ...file,
    read: async () => (Buffer.isBuffer(content) ? content : content()),
  }));
  const message = { parts: [{ text }, ...(await fileParts(outgoing, text))], metadata: { via } };
  const { outputs = [], ...answer } = await new AgentClient(folder).send(message, () => {}, signal);
  const bytesOf = (sha256: string): Promise<Buffer> =>
    new ConversationsClient(folder).picture(sha256).catch((error: unknown) => {
      throw new Unshowable('not-found', `${agent} did not hand it over. ${messageOf(error)}`);
    });
  return { ...answer, outputs: outputs.map((output) => ({ ...output, content: () => bytesOf(output.sha256) })) };
};
