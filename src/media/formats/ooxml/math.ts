// Office's equations, written on one line: `x=(-b±√(b^2-4ac))/(2a)`.
import type { Element } from '../xml.ts';

const OPEN_ENDED = /^(f|rad|func|sSub|sSup|sSubSup|limLow|limUpp)$/;

export function equationText(element: Element): string {
  const part = (name: string): string => element.children(name).map(equationText).join('');
  const sign = (name: string, usual: string): string => element.child(`${element.name}Pr`, name)?.get('val') ?? usual;
  const script = (mark: string, name: string): string => {
    const text = part(name);
    return text && mark + grouped(text);
  };
  const all = (name: string, separator: string): string => element.children(name).map(equationText).join(separator);

  switch (element.name) {
    case 't':
      return element.text;
    case 'del':
      return '';
    case 'f':
      return `${grouped(part('num'))}${sign('type', '') === 'noBar' ? '¦' : '/'}${grouped(part('den'))}`;
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return part('e') + script('_', 'sub') + script('^', 'sup');
    case 'sPre':
      return `${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`;
    case 'limLow':
      return part('e') + script('_', 'lim');
    case 'limUpp':
      return part('e') + script('^', 'lim');
    case 'rad':
      return `${script('^', 'deg')}√${grouped(part('e'))}`;
    case 'nary':
      return `${sign('chr', '∫')}${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`;
    case 'd':
      return sign('begChr', '(') + all('e', sign('sepChr', '|')) + sign('endChr', ')');
    case 'func':
      return `${part('fName')} ${part('e')}`;
    case 'acc':
      return grouped(part('e')) + sign('chr', '\u0302');
    case 'bar':
      return `${grouped(part('e'))}\u0305`;
    case 'm':
      return `[${all('mr', '; ')}]`;
    case 'mr':
      return all('e', ', ');
    case 'eqArr':
      return all('e', '; ');
    case 'oMathPara':
      return all('oMath', '\n');
    default:
      return sequenceText(element.children());
  }
}

/** A space ends a script or a fraction, or else `x^k a` would read as `x^ka`. */
function sequenceText(parts: Element[]): string {
  const texts = parts.map(equationText);
  const needsSpace = (i: number): boolean =>
    OPEN_ENDED.test(parts[i - 1]?.name ?? '') && /^[\p{L}\d]/u.test(texts[i] ?? '');
  return texts.map((text, i) => (needsSpace(i) ? ` ${text}` : text)).join('');
}

const grouped = (text: string): string => (/^(.|[\d.]+|\([^()]*\))$/u.test(text) ? text : `(${text})`);
