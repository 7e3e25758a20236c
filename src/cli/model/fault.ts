import type { Fault } from '../../models/discovery/server.ts';

/** Why a server gave no list of its models. */
export function faultText(fault: Fault): string {
  if (fault.reason === 'timeout') return 'it did not answer within two seconds';
  if (fault.reason === 'unreachable') {
    return fault.cause === 'ECONNREFUSED' ? 'nothing is listening there' : `it cannot be reached (${fault.cause})`;
  }
  if (fault.reason === 'unauthorized') return `it wants a key, or refused the one given (${fault.status})`;
  return `it gave no list of models${fault.status === 200 ? '' : ` (${fault.status})`}`;
}
