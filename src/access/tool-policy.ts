// `entitlements.tools`, as the Rust program MUR writes it. mur cannot ask for approval, so `ask` refuses.

export type Policy = 'allow' | 'ask' | 'deny';

export interface ToolRule {
  /** A tool's name, or the start of one followed by `*`. */
  pattern: string;
  policy: Policy;
}

/** The exact name decides, or else the longest pattern. A tool that no rule names is allowed. */
export function policyOf(rules: readonly ToolRule[], tool: string): Policy | undefined {
  const prefixes = rules.filter(({ pattern }) => pattern.endsWith('*') && tool.startsWith(pattern.slice(0, -1)));
  const [longest] = prefixes.sort((a, b) => b.pattern.length - a.pattern.length);
  return (rules.find(({ pattern }) => pattern === tool) ?? longest)?.policy;
}

export function needsApproval(tool: string, agent: string): string {
  return `${tool} has the policy "ask", and mur cannot ask for approval. ${howToAllow(agent)}`;
}

/**
 * mur opens the files that a message names by itself, and has more tools that read than the Rust program has.
 * Neither may be a way around the policy of `read_file`.
 */
export function whyNoFiles(rules: readonly ToolRule[], agent: string): string | undefined {
  const [read, view] = [policyOf(rules, 'read_file'), policyOf(rules, 'view_image')];
  if (view === 'allow') return undefined;
  if (read === 'ask') return needsApproval('read_file', agent);
  return read === 'deny' && view ? `read_file has the policy "deny". ${howToAllow(agent)}` : undefined;
}

function howToAllow(agent: string): string {
  return `To allow it, set its policy to "allow" under entitlements.tools in profile.yaml, then run \`mur agent restart ${agent}\`.`;
}
