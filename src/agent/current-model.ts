// An agent's model. After a failure that its entry or key may have caused, both are read again before the next turn.
import { isDeepStrictEqual } from 'node:util';
import { type ErrorCode, UnsetKey } from '../base/errors.ts';
import { Registry } from '../models/config/registry.ts';
import { Model } from '../models/model.ts';
import type { TurnRecord } from '../turn/types.ts';

/** A wrong address may also lead to a gateway that answers 502, or to a server that never answers. */
const SUSPECT_ERRORS: ErrorCode[] = ['model-unreachable', 'model-refused', 'model-unavailable', 'timeout'];

export class CurrentModel {
  #model: Model;
  readonly #agent: string;
  #isSuspect = false;
  #reloading?: Promise<void>;

  constructor(model: Model, agent: string) {
    this.#model = model;
    this.#agent = agent;
  }

  get model(): Model {
    return this.#model;
  }

  /** Throws while the entry or the key cannot be read, and tries again the next time. */
  async forTurn(): Promise<Model> {
    if (this.#isSuspect) {
      this.#reloading ??= this.#reload().finally(() => {
        this.#reloading = undefined;
      });
      await this.#reloading;
    }
    return this.#model;
  }

  noteOutcome({ error, images }: TurnRecord): void {
    const { isEmbedded, describer } = this.#model;
    // A describer's failure does not fail the turn. It shows in the receipt.
    const describerFailed =
      describer && images.some((receipt) => receipt.status === 'withheld' && receipt.reason === 'model-cannot-see');
    if (describerFailed || (error && !isEmbedded && SUSPECT_ERRORS.includes(error.code))) this.#isSuspect = true;
  }

  /** By its key and not by the default, since only a restart moves an agent to another model. */
  async #reload(): Promise<void> {
    const old = this.#model;
    const choice = new Registry().choose(old.key);
    const isSame = isDeepStrictEqual([choice.entry, choice.describer?.entry], [old.entry, old.describer?.entry]);
    // An unchanged entry keeps the limits that its server has named.
    this.#model = await (isSame ? old : new Model(choice)).unlock().catch((error: unknown) => {
      if (!(error instanceof UnsetKey)) throw error;
      const restart = `\`mur agent restart ${this.#agent}\` in the same terminal.`;
      throw new UnsetKey(error.problem, error.variable, restart);
    });
    this.#isSuspect = false;
  }
}
