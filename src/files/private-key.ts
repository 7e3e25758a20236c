// Private keys, which never go to a model along with the files around them.
import { baseName } from '../base/format.ts';

const KEY_NAME = /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(p12|pfx|ppk|jks|keystore)$/i;

/** PEM, also inside a JSON string; PuTTY; age. A text that only quotes the first line of a key has none. */
const KEY_TEXT =
  /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----.{0,300}?[A-Za-z0-9+/]{40}|PuTTY-User-Key-File-\d: |AGE-SECRET-KEY-1[A-Z0-9]{58}/s;

/** A DER sequence that starts with a version number, as PKCS #1, PKCS #8 and SEC 1 keys do. In hexadecimal. */
const KEY_DER = /^30(82....|81..|[0-7].)02010[01](30|02|04)/;

const HEAD_BYTES = 1024;

/** Without `bytes`, the name alone decides. */
export function isPrivateKey(path: string, bytes?: Buffer): boolean {
  if (KEY_NAME.test(baseName(path))) return true;
  if (!bytes) return false;
  if (KEY_DER.test(bytes.toString('hex', 0, 8))) return true;
  const isText = !bytes.subarray(0, HEAD_BYTES).includes(0);
  return isText && KEY_TEXT.test(bytes.toString('latin1'));
}
