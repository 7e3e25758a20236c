import type { FileType, MediaKind } from '../media.ts';

const MAIL: FileType = {
  label: 'mail',
  mimeType: 'message/rfc822',
  extensions: ['eml'],
  isDocument: true,
  hasAttachments: true,
};

/** Header lines and their continuations, after a byte order mark or a mailbox's "From " line. */
const HEADERS = /^(?:\xef\xbb\xbf)?\s*(?:From .*\r?\n)?((?:[!-9;-~]+ ?:.*(?:\r?\n[ \t].*)*(?:\r?\n|$))+)/;
/** Only mail programs write these. */
const TRANSPORT =
  /^(received(?=:\s*(from|by|\())|return-path|delivered-to|message-id|mime-version|dkim-signature|arc-seal|content-transfer-encoding) ?:/gim;
/** People type these too, at the top of a note. */
const ENVELOPE = /^(From|To|Cc|Date|Subject|Content-[Tt]ype) ?:/gm;

function isMail(head: string): boolean {
  const headers = HEADERS.exec(head)?.[1] ?? '';
  const [transport = 0, envelope = 0] = [TRANSPORT, ENVELOPE].map((names) => headers.match(names)?.length);
  if (transport) return transport + envelope >= 2;
  return envelope >= 3 && /^From ?:.*(\r?\n[ \t].*)?@/m.test(headers);
}

export const mail: MediaKind = {
  types: [MAIL],
  shownAs: 'contents',
  sniff: (head) => (isMail(head) ? MAIL : undefined),
  open: async (file) => ({ contents: await (await import('../formats/mail.ts')).openMail(file) }),
};
