import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';

export function newToken(): string {
  return randomBytes(24).toString('hex');
}

/** A lesser token, which is replaced along with `token` and does not give it away. */
export function postTokenOf(token: string): string {
  return createHmac('sha256', token).update('post').digest('hex').slice(0, 48);
}

/** Takes the same time wherever they differ, and whatever their lengths. */
export function isToken(given: string, token: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(token));
}
