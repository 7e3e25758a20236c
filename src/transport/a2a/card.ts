import { packageVersion } from '../../base/install.ts';
import { MAX_PICTURES_A_MESSAGE } from '../../image/limits.ts';
import { MEDIA_TYPES } from '../../media/file-type.ts';

/** A Unix socket has no URL; clients send to this one through it. */
const SOCKET_URL = 'http://localhost/';

/** With a `url`, it is the card for TCP, where a token is needed. A caller that names no version gets both. */
export function cardOf(
  name: string,
  { url, version }: { url?: string; version?: string } = {},
): Record<string, unknown> {
  const address = url ?? SOCKET_URL;
  const current = {
    supportedInterfaces: ['1.0', '0.3'].map((protocolVersion) => ({
      url: address,
      protocolBinding: 'JSONRPC',
      protocolVersion,
    })),
    ...(url && {
      securitySchemes: { token: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
      securityRequirements: [{ schemes: { token: { list: [] } } }],
    }),
  };
  const legacy = {
    url: address,
    protocolVersion: '0.3.0',
    preferredTransport: 'JSONRPC',
    ...(url && { securitySchemes: { token: { type: 'http', scheme: 'Bearer' } }, security: [{ token: [] }] }),
  };
  return {
    name,
    description: 'A mur agent. It sees the pictures that it is sent or pointed at, and gives a receipt for each.',
    version: packageVersion(),
    ...current,
    ...(!version?.startsWith('1.') && legacy),
    capabilities: { streaming: true, pushNotifications: false },
    defaultInputModes: MEDIA_TYPES.map(({ mimeType }) => mimeType),
    defaultOutputModes: ['text/plain', 'image/png', 'image/jpeg'],
    skills: [
      {
        id: 'look',
        name: 'Look at pictures',
        description: `Answers questions about up to ${MAX_PICTURES_A_MESSAGE} pictures a message. Receipts are in the task's metadata.images. It can show pictures too, with marks, as file artifacts.`,
        tags: ['vision', 'images'],
      },
    ],
  };
}
