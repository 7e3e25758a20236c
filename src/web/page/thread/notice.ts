// Notices in the page's own words, where those of the terminal name a command.
import { type Notice, noticeText, SMALL_MODEL, SMALL_MODEL_INVENTS } from '../../../turn/report/notice.ts';

export function pageNoticeText(notice: Notice): string {
  switch (notice.kind) {
    case 'small-model-caveat':
      return SMALL_MODEL;
    case 'small-model-invents':
      return SMALL_MODEL_INVENTS;
    case 'small-model-is-default':
      return `The built-in model answers, as the default. To use "${notice.other}", click the model's name above.`;
    case 'only-a-part':
      return 'A sum, a count or a list from this part may be incomplete. To read every file, attach them all and give fields.';
    default:
      return noticeText(notice);
  }
}
