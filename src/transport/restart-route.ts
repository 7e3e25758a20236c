// `POST /restart`, on the owner's socket alone: asks the agent to hand over to a new process.
import { json } from 'node:stream/consumers';
import type { MiddlewareHandler } from 'hono';
import * as z from 'zod';
import type { Launch } from '../base/daemon.ts';
import type { Failure } from '../base/errors.ts';
import type { Caller } from './caller.ts';

/** The new process gets the program, folder and environment of the command that asked, as it does from `start`. */
const Origin = z.object({
  execPath: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
});

export class RestartRoute {
  /** Told by `GET /restart`. A service manager would kill a successor that it did not start itself. */
  readonly isService: boolean;
  readonly asked: Promise<Launch>;
  readonly #outcome: Promise<Failure | undefined>;
  #isAsked = false;
  #ask: (launch: Launch) => void = () => {};
  /** Tells the command that the new process is ready, or why there is none. */
  answer: (failure?: Failure) => void = () => {};

  constructor(isService: boolean) {
    this.isService = isService;
    this.asked = new Promise((resolve) => {
      this.#ask = resolve;
    });
    this.#outcome = new Promise((resolve) => {
      this.answer = resolve;
    });
  }

  /** A second restart may bring other settings, so it goes on to the gate, and from there to the new process. */
  readonly handler: MiddlewareHandler<Caller> = async (c, next) => {
    if (this.#isAsked) return next();
    const origin = Origin.safeParse(await json(c.env.incoming).catch(() => undefined)).data;
    if (!origin) return c.json({ error: { code: 'usage', message: 'Use `mur agent restart`.' } }, 400);
    this.#isAsked = true;
    this.#ask({ ...origin, failsAs: 'agent-unavailable' });
    return c.json({ error: await this.#outcome }, 200, { connection: 'close' });
  };
}
