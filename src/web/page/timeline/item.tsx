import type { JSX } from 'preact';
import { wordsOfItem } from '../../../agent/timeline-words.ts';
import { shortName } from '../../../files/inner-path.ts';
import type { TimelinePage } from '../../api.ts';
import { originalUrl } from '../server/calls.ts';
import { agentName, go, linkTo } from '../state/route.ts';

const TIME = new Intl.DateTimeFormat([], { dateStyle: 'medium', timeStyle: 'medium' });
const THUMBNAIL = { edge: 400, most: 4 };

export function Item({ item }: { item: TimelinePage['items'][number] }): JSX.Element {
  const time = <time dateTime={item.at}>{TIME.format(new Date(item.at))}</time>;
  if (item.kind === 'gap') {
    return (
      <li class="gap">
        <small>
          {time} to {item.until ? TIME.format(new Date(item.until)) : 'now'} · {item.watch}
        </small>
        <p>{wordsOfItem(item)}</p>
      </li>
    );
  }
  const target = { agent: agentName.value, context: item.contextId };
  const open = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(target);
  };
  return (
    <li>
      <a href={linkTo(target)} onClick={open}>
        <small>
          {time} · {item.watch}
          {item.file && ` · ${shortName(item.file)}`}
        </small>
        <p class={item.error && 'unanswered'}>{wordsOfItem(item)}</p>
        <div class="frames">
          {item.pictures.slice(0, THUMBNAIL.most).map((sha256) => (
            <img key={sha256} alt="" loading="lazy" src={originalUrl(target.agent, sha256, { edge: THUMBNAIL.edge })} />
          ))}
        </div>
      </a>
    </li>
  );
}
