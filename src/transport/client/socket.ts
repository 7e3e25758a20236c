// Requests to an agent on this machine. Each is a POST of `body`, or without one a GET.
import type { IncomingMessage } from 'node:http';
import type { AgentFolder } from '../../agent/folder.ts';
import { systemCode } from '../../base/errors.ts';
import { requestJson } from '../../base/http.ts';
import { socketAddress } from '../../base/socket.ts';

export class AgentSocket {
  readonly #folder: AgentFolder;

  constructor(folder: AgentFolder) {
    this.#folder = folder;
  }

  /** Starts the agent if need be. */
  async request(path: string, body?: object): Promise<IncomingMessage> {
    try {
      return await this.requestIfRunning(path, body);
    } catch (error) {
      if (!['ENOENT', 'ECONNREFUSED'].includes(systemCode(error) ?? '')) throw error;
      await (await import('../../agent/lifecycle.ts')).startAgent(this.#folder);
      return this.requestIfRunning(path, body);
    }
  }

  /** Rejects when the agent is not running. */
  requestIfRunning(path: string, body?: object, signal?: AbortSignal): Promise<IncomingMessage> {
    const socketPath = socketAddress(`${this.#folder.daemonStem}.sock`);
    const endpoint = { url: new URL(path, 'http://localhost'), socketPath, headers: { 'a2a-version': '1.0' } };
    return requestJson(endpoint, body, signal);
  }
}
