// With CPU_TIME=1, the reader and the built-in model are timed by the work done, which a busy machine changes less.
import { readdirSync, readFileSync } from 'node:fs';

const MS_A_TICK = 10;

export const byCpuTime = Boolean(process.env.CPU_TIME);
// The engine and the agents leave the process tree, so they are known by a variable that they inherit.
process.env.MUR_BENCH = String(process.pid);
// The baselines' threads spin while they wait for each other, which would count as work. So each gets one.
if (byCpuTime) process.env.OMP_NUM_THREADS = '1';

/** In milliseconds, of this process and all that it has started. */
export async function cpuTimeOf(work) {
  const [before, own] = [ticksOfOthers(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(own);
  const ticks = [...ticksOfOthers()].reduce((sum, [pid, now]) => sum + now - (before.get(pid) ?? 0), 0);
  return (user + system) / 1000 + ticks * MS_A_TICK;
}

/** Commands that have ended count under this process. */
function ticksOfOthers() {
  const ticks = new Map([['self', ticksOf('self').ended]]);
  for (const pid of readdirSync('/proc').filter(Number)) {
    try {
      const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
      if (variables.includes(`MUR_BENCH=${process.pid}`)) ticks.set(pid, ticksOf(pid).own);
    } catch {
      // It has ended, or is another user's.
    }
  }
  return ticks;
}

function ticksOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  const [user, system, endedUser, endedSystem] = fields.slice(11, 15).map(Number);
  return { own: user + system, ended: endedUser + endedSystem };
}
