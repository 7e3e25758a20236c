// HTTPS through a proxy: https-proxy-agent, with a time limit and our errors.
import type { ClientRequest } from 'node:http';
import type { Socket } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { systemCode } from './errors.ts';
import { loginHeader, ProxyError } from './proxy.ts';

const CONNECT_TIMEOUT_MS = 30_000;

type Target = Parameters<HttpsProxyAgent<string>['connect']>[1];

class TunnelAgent extends HttpsProxyAgent<string> {
  override async connect(request: ClientRequest, target: Target): Promise<Socket> {
    let status = 200;
    request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      status = statusCode;
    });
    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), CONNECT_TIMEOUT_MS);
    const { autoSelectFamilyAttemptTimeout } = target as { autoSelectFamilyAttemptTimeout?: number };
    Object.assign(this.connectOpts, { signal: overdue.signal, autoSelectFamilyAttemptTimeout });
    // The library would check the certificate of a server at an IP address against the proxy's name.
    const identity = {
      checkServerIdentity: (_: string, cert: PeerCertificate) => checkServerIdentity(target.host ?? '', cert),
    };
    try {
      const socket = await super.connect(request, { ...target, ...identity });
      if (status === 200) return socket;
    } catch (error) {
      // The library's own errors have no code. They mean that the connection ended without an HTTP answer.
      const code = overdue.signal.aborted ? 'ETIMEDOUT' : (systemCode(error) ?? 'ECONNRESET');
      if (status === 200) throw new ProxyError(this.proxy, Object.assign(new Error(code, { cause: error }), { code }));
    } finally {
      clearTimeout(timer);
    }
    const hint = status === 407 ? ', and wants a login in its URL' : '';
    throw new ProxyError(this.proxy, new Error(`answered ${status}${hint}`));
  }
}

const agents = new Map<string, TunnelAgent>();

export function tunnelAgent(proxy: URL): TunnelAgent {
  const agent =
    agents.get(proxy.href) ?? new TunnelAgent(proxy.origin, { keepAlive: true, headers: loginHeader(proxy) });
  // Idle connections close as those of Node's own agent do.
  agent.options.timeout = 5000;
  agents.set(proxy.href, agent);
  return agent;
}
