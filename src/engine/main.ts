// The engine's process. With the arguments `convert SOURCE TARGET` it converts a model instead.
import { Daemon, reportFailure } from '../base/daemon.ts';
import { homePath } from '../base/home.ts';
import { smolVlm } from './models/smolvlm/engine.ts';
import { createEngineServer } from './server.ts';
import { stampVersion } from './version.ts';

const IDLE_MS = 5 * 60_000;

async function serve(): Promise<void> {
  const daemon = new Daemon(homePath('engine'));
  if (!daemon.claim()) return;
  stampVersion();
  const exit = (): never => process.exit();
  process.once('SIGTERM', exit).once('SIGINT', exit);
  await daemon.listen(createEngineServer(smolVlm, { afterMs: IDLE_MS, onIdle: exit }));
}

const [command, source, target] = process.argv.slice(2);
if (command === 'convert' && source && target) {
  const { convertAndReport } = await import('./models/smolvlm/convert/convert.ts');
  await convertAndReport(source, target);
} else {
  await serve().catch(reportFailure);
}
