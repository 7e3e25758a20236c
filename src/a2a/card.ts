import { packageVersion } from '../base/install.ts';
import { MAX_PICTURES_A_MESSAGE } from '../vision/limits.ts';

const PICTURE_TYPES = ['png', 'jpeg', 'gif', 'webp', 'heic', 'avif', 'tiff', 'bmp', 'x-icon', 'svg+xml'];
/** A Unix socket has no URL; clients send to this one through it. */
const URL = 'http://localhost/';

/** One card for both versions: 1.0 reads `supportedInterfaces`, and 0.3 the three fields after it. */
export function cardOf(name: string): Record<string, unknown> {
  return {
    name,
    description: 'A mur agent. It sees the pictures that it is sent or pointed at, and gives a receipt for each.',
    version: packageVersion(),
    supportedInterfaces: ['1.0', '0.3'].map((protocolVersion) => ({
      url: URL,
      protocolBinding: 'JSONRPC',
      protocolVersion,
    })),
    url: URL,
    protocolVersion: '0.3',
    preferredTransport: 'JSONRPC',
    capabilities: { streaming: true, pushNotifications: false },
    defaultInputModes: ['text/plain', ...PICTURE_TYPES.map((type) => `image/${type}`), 'application/pdf'],
    defaultOutputModes: ['text/plain'],
    skills: [
      {
        id: 'look',
        name: 'Look at pictures',
        description: `Answers questions about up to ${MAX_PICTURES_A_MESSAGE} pictures a message. Receipts are in the task's metadata.images.`,
        tags: ['vision', 'images'],
      },
    ],
  };
}
