// Finds damage in a stream of drawing commands: in its compression, or in its syntax.
import { constants, inflateRawSync, inflateSync } from 'node:zlib';

/** A larger stream is not checked. */
const LIMIT = { maxOutputLength: 64 * 2 ** 20 };
/** Ends a stream that its writer flushed and did not finish. */
const FLUSHED = Buffer.from([0, 0, 0xff, 0xff]);
/** Commands and simple strings, of which most streams consist. The bound keeps the matcher's stack small. */
const PLAIN = /(?:[\0\t\n\f\r -$&')-HJ-~]+|\([^()\\]*\)){0,1000}/y;

/** A stream with a filter that is not known here passes. */
export function isDamagedContent(stored: Buffer, filters: string[]): boolean {
  let data = stored;
  try {
    for (const filter of filters) {
      if (!data.length) return false;
      if (filter === 'FlateDecode') data = inflated(data);
      else if (filter === 'ASCII85Decode') data = fromAscii85(data.toString('latin1'));
      else return false;
    }
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE';
  }
  return hasBadSyntax(data.toString('latin1'));
}

/** Some writers leave out the checksum, or the last block, and lose nothing by it. */
function inflated(data: Buffer): Buffer {
  try {
    return inflateSync(data, LIMIT);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
    const finishFlush = data.subarray(-6).includes(FLUSHED) ? constants.Z_SYNC_FLUSH : constants.Z_FINISH;
    return inflateRawSync(data.subarray(2), { ...LIMIT, finishFlush });
  }
}

function fromAscii85(text: string): Buffer {
  const digits = text.replace(/~.*|\s/gs, '').replaceAll('z', '!!!!!');
  const bytes = Buffer.alloc(4 * Math.ceil(digits.length / 5));
  for (let at = 0; at < digits.length; at += 5) {
    const group = [...digits.slice(at, at + 5).padEnd(5, 'u')];
    bytes.writeUInt32BE(group.reduce((sum, digit) => sum * 85 + digit.charCodeAt(0) - 33, 0) >>> 0, (at / 5) * 4);
  }
  return bytes.subarray(0, Math.floor((digits.length * 4) / 5));
}

/** Binary bytes where commands belong, or a string that never ends. */
function hasBadSyntax(content: string): boolean {
  const next = /[(%]|\bID\s|[^\0\t\n\f\r -~]/g;
  const skip = (end: RegExp): RegExpExecArray | null => {
    end.lastIndex = next.lastIndex;
    const found = end.exec(content);
    next.lastIndex = found ? end.lastIndex : content.length;
    return found;
  };
  const [inString, endOfLine, endOfImage] = [/\\.|[()]/gs, /[\r\n]/g, /EI(?=\s*$|\s[\t\n\r -~]{8}|\s+Q\s*$)/g];
  const findNext = (): RegExpExecArray | null => {
    skip(PLAIN);
    return next.exec(content);
  };
  for (let found = findNext(); found; found = findNext()) {
    if (found[0] === '(') {
      for (let depth = 1; depth; ) {
        const token = skip(inString)?.[0];
        if (!token) return true;
        if (token.length === 1) depth += token === '(' ? 1 : -1;
      }
    } else if (found[0] === '%') skip(endOfLine);
    else if (found[0].startsWith('ID')) skip(endOfImage);
    // A name may have any bytes.
    else if (!/\/[^\s/]*$/.test(content.slice(Math.max(0, found.index - 127), found.index))) return true;
  }
  return false;
}
