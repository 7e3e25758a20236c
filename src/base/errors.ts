/** Every way in which a command or a turn can fail. Scripts depend on these names; docs/commands.md lists them. */
export type ErrorCode =
  | 'usage'
  | 'bad-config'
  | 'missing-secret'
  | 'unknown-agent'
  | 'unknown-model'
  | 'unknown-conversation'
  | 'agent-unavailable'
  | 'unauthorized'
  | 'queue-full'
  | 'image-withheld'
  | 'model-unreachable'
  | 'model-refused'
  | 'model-unavailable'
  | 'context-full'
  | 'download-failed'
  | 'bad-answer'
  | 'max-steps'
  | 'timeout'
  | 'canceled'
  | 'interrupted'
  | 'not-asked'
  | 'internal';

/** An error as it appears in JSON. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

/** A failure that a person can act on. Its message is the problem, and on a second line the remedy. */
export class MurError extends Error {
  readonly code: ErrorCode;
  /** What went wrong, in words. `cause` is the error behind it, if any. */
  readonly problem: string;
  readonly remedy?: string;

  constructor(code: ErrorCode, problem: string, remedy?: string, options?: ErrorOptions) {
    super(remedy ? `${problem}\n${remedy}` : problem, options);
    this.code = code;
    this.problem = problem;
    this.remedy = remedy;
  }
}

/** A key's environment variable is not set. What to run after setting it depends on the interface. */
export class UnsetKey extends MurError {
  readonly variable: string;

  constructor(problem: string, variable: string, thenRun = 'the mur command again.') {
    super('missing-secret', problem, `Run \`export ${variable}=…\`, and then ${thenRun}`);
    this.variable = variable;
  }
}

/** The words of the system, and of SQLite, name the cause but no remedy. */
const REMEDIES: [RegExp, string][] = [
  [/^EACCES/, 'Check its owner and permissions.'],
  // Node's recursive mkdir reports a read-only disk as ENOENT.
  [/^EROFS|^ENOENT.*, mkdir '/, 'Set MUR_HOME, or the path that you gave, to a folder that can be written to.'],
  [/^(ENOSPC|EDQUOT)|disk is full/, 'Free some disk space, and try again.'],
  [/disk I\/O error/, 'Check that the disk is neither full nor failing.'],
  [/database is locked/, 'Another program holds conversations.db. Close it, and try again.'],
];

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function partsOf(error: unknown): { problem: string; remedy?: string } {
  return error instanceof MurError ? { problem: error.problem, remedy: error.remedy } : { problem: messageOf(error) };
}

export function failureOf(error: unknown): Failure {
  const cause = messageOf(error);
  if (error instanceof MurError) return { code: error.code, message: cause };
  const remedy = REMEDIES.find(([words]) => words.test(systemCode(error) ?? '') || words.test(cause))?.[1];
  return { code: 'internal', message: remedy ? `${cause}\n${remedy}` : cause };
}

/** The `ENOENT`-style code of a system error. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
