import { checkSight, type Finding, TOOL_RESULT, USER_TURN, unavailable } from '../../look/sight-check.ts';
import { Registry } from '../../models/config/registry.ts';
import { Model } from '../../models/model.ts';
import { EXIT } from '../exit.ts';
import { showProgress } from '../report.ts';
import { print, printJson, setStatus, tell, tellAll } from '../terminal.ts';

const MARKS = { sees: '✓', blind: '✗', unavailable: '–' };

export async function check(key: string, json: boolean): Promise<void> {
  const registry = new Registry();
  const model = new Model(registry.choose(key));
  tellAll(registry.warnings);
  const [userTurn, toolResult] = await findingsOf(model);
  setStatus('');
  if (json) printJson({ userTurn: userTurn.verdict, toolResult: toolResult.verdict });
  const say = json ? tell : print;
  say(lineOf("From a user's message", userTurn));
  // Where it sees nothing at all, the first remedy is the only one.
  say(
    lineOf(
      "From a tool's result",
      userTurn.verdict === 'sees' ? toolResult : { verdict: toolResult.verdict, detail: '' },
    ),
  );
  if (userTurn.verdict !== 'sees' || toolResult.verdict === 'blind') process.exitCode = EXIT.failed;
}

function lineOf(way: string, { verdict, detail, remedy }: Finding): string {
  const text = remedy ? `${detail}\n${remedy}` : detail;
  return `${MARKS[verdict]} ${way}: ${verdict}. ${text.replaceAll('\n', '\n  ')}`.trim();
}

async function findingsOf(model: Model): Promise<[Finding, Finding]> {
  try {
    await (await model.unlock()).pull(showProgress);
  } catch (error) {
    return [unavailable(error), unavailable(error)];
  }
  setStatus(`Showing ${model.key} a random code…`);
  const userTurn = await checkSight(model, USER_TURN);
  return [userTurn, userTurn.verdict === 'unavailable' ? userTurn : await checkSight(model, TOOL_RESULT)];
}
