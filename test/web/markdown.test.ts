import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokensOf } from '../../src/cli/chat/markdown.ts';
import { lex } from '../../src/web/page/markdown/lexer.ts';

const SEEDED = { seed: 1, numRuns: 2000 };
const one = fc.constantFrom;
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
const several = (part, between) =>
  fc.tuple(part, fc.array(joined(between, part), { maxLength: 3 })).map(([first, rest]) => first + rest.join(''));

const cell = joined(one('', '$'), one('A', 'B', 'XY'), one('', '$'), one('1', '20'));
const operand = fc.oneof(cell, joined('SUM(', cell, ':', cell, ')'), one('$A:$C', '$1:$3', '-1', '5%', '"*a*"'));
const spreadsheet = joined('=', several(operand, one('*', '+', '/', '^', '&', '<>', ' * ')));

const name = one('bob', '.ssh', '_build', '__pycache__', '_old_', '$Recycle.Bin', '(x86)', '[1]', '#1', '~tmp', '文档');
const windows = joined(one('C:\\', '\\\\nas\\c$\\', '..\\', '%TEMP%\\'), several(name, '\\'), one('', '\\', '\\*.*'));
const unix = joined(one('/', '~/', './', '**/'), several(fc.oneof(name, one('*', '**')), '/'), one('/a', '/*.ts'));

// biome-ignore lint/suspicious/noTemplateCurlyInString: it is a shell's variable
const variable = one('$a', '$x_1', '$PATH', '$JAVA_HOME', '${HOME}', '$(pwd)', '$1', '$@', '$?', '$$');
const argument = fc.oneof(
  several(variable, one(':', '/', '/bin:', '=', '.', '-', '_')),
  joined('"', several(variable, ' '), '"'),
  one(
    '*.log',
    "'*a*'",
    '\\*.c',
    '{} \\;',
    '\\( -name a \\)',
    "'s/\\(a\\)/\\1/'",
    '"{print \\$1}"',
    "'.*a.*'",
    '\\\n-v',
  ),
  unix,
);
const shell = joined(one('echo ', 'ls ', 'export A='), several(argument, one(' ', ' | tee ', ' && cat ', '; cat ')));

const han = one('合计', '単価', '数量', 'データ', '합계');
const cjk = several(
  fc.oneof(han, one('$5', '5$', '3米', '_含税_价', '\\[提交\\]', '138****1234')),
  one('*', '，', '~', '：'),
);
const literal = fc.oneof(spreadsheet, windows, unix, shell, cjk, one('\\[Submit\\]', '\\(optional\\)', 'f[0](x)'));

const formula = fc
  .tuple(
    one(['$', '$'], ['\\(', '\\)'], ['$$', '$$'], ['\\[', '\\]']),
    one(
      'x^2',
      'a_{n+1}',
      '10^{-3}',
      'x \\in [0, 1)',
      'a_1 + b_1',
      'E = mc^2',
      '\\frac{a}{b}',
      'V_{total} = 5',
      '2 \\times 3',
      'f(x) > 0',
      '\\text{合计} = 4',
    ),
  )
  .map(([[open, close], tex]) => [open + tex + close, `<math>${tex}</math>`]);
const marked = fc
  .tuple(
    one(['**', 'strong'], ['*', 'em'], ['_', 'em'], ['~~', 'del']),
    one('word', 'Two words.', '合计', '(net)', '$5'),
  )
  .map(([[mark, type], text]) => [mark + text + mark, `<${type}>${text}</${type}>`]);

/** All that is read, with a tag for whatever is not plain text. */
function shown(tokens) {
  const of = (token) => {
    const inner = token.tokens ? shown(token.tokens) : (token.tex ?? token.text ?? '');
    if (token.type === 'br') return '\n';
    return ['paragraph', 'text', 'escape', 'html'].includes(token.type)
      ? inner
      : `<${token.type}>${inner}</${token.type}>`;
  };
  return tokens.map(of).join('');
}

test('no character of a command, a cell formula, a path or CJK text is lost, on the page or in the chat', () => {
  fc.assert(
    fc.property(several(literal, one(' or ', '\nThen ')), (text) => {
      expect([shown(lex(text)), shown(tokensOf(text))]).toEqual([text, text]);
    }),
    SEEDED,
  );
});

test('maths and Markdown beside such text are still drawn', () => {
  const plain = literal.map((text) => [text, text]);
  fc.assert(
    fc.property(fc.array(fc.oneof(plain, formula, marked), { minLength: 2, maxLength: 4 }), (parts) => {
      const [written, read] = [0, 1].map((side) => `So ${parts.map((part) => part[side]).join(' and ')}`);
      expect(shown(lex(written))).toBe(read);
    }),
    SEEDED,
  );
});

test('bold needs no spaces around it in CJK text', () => {
  const inner = fc.oneof(
    han,
    joined(han, one('：', ':', '。')),
    joined('“', han, '”'),
    joined('(', han, ')'),
    one('45%'),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(inner, fc.oneof(han, one('45元', '，'))), { minLength: 1 }), han, (pairs, first) => {
      const written = (open, close) => first + pairs.map(([bold, rest]) => open + bold + close + rest).join('');
      expect(shown(lex(written('**', '**')))).toBe(written('<strong>', '</strong>'));
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

test.for([
  ['***a** b* and **c *d***', '<em><strong>a</strong> b</em> and <strong>c <em>d</em></strong>'],
  [
    '**=A1*B1**, **C:\\a\\**, **/etc/hosts**',
    '<strong>=A1*B1</strong>, <strong>C:\\a\\</strong>, <strong>/etc/hosts</strong>',
  ],
  ['**Files: *.txt**, "**a**"/**b**', '<strong>Files: *.txt</strong>, "<strong>a</strong>"/<strong>b</strong>'],
  ['**`a*`** and **$x$**', '<strong><codespan>a*</codespan></strong> and <strong><math>x</math></strong>'],
  ['the $n$th, \\( 5 \\), 设$x$为', 'the <math>n</math>th, <math> 5 </math>, 设<math>x</math>为'],
  ["It's \\$5, \\*not slanted\\*", "It's $5, *not slanted*"],
  ['m$^2$, 30\\(^\\circ\\)', 'm<math>^2</math>, 30<math>^\\circ</math>'],
  ["awk '{print $NF}' | sed 's/ *$//'"],
  ['* * * * * backup.sh'],
  ['ls -l *report*'],
  ['f(*args, **kwargs), /* a */, vector<std::string>'],
  ['[key](C:\\Users\\.ssh)'],
])('%s', ([written, read = written]) => {
  expect(shown(lex(written))).toBe(read);
});
