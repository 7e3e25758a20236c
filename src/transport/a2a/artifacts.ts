// A turn's outputs as A2A artifacts: one for each picture, with its bytes.
import { Artifact } from '@a2a-js/sdk';
import type { Agent } from '../../agent/agent.ts';
import type { StoredTurn } from '../../agent/store/turn.ts';
import { Unshowable } from '../../image/unshowable.ts';
import { outputsIn } from '../../turn/report/outputs.ts';

/** `accepted` has the caller's `acceptedOutputModes`. Without any, it takes all. */
export async function outputArtifacts(agent: Agent, turn: StoredTurn, accepted: string[] = []): Promise<Artifact[]> {
  const takes = (type: string): boolean => !accepted.length || accepted.some((it) => isModeOf(type, it));
  const artifacts: Artifact[] = [];
  for (const output of outputsIn(turn.record?.messages ?? []).filter(({ mimeType }) => takes(mimeType))) {
    const { id, name, mimeType } = output;
    const part = await agent.output(turn, output).then(
      (bytes) => ({ raw: bytes.toString('base64'), filename: name, mediaType: mimeType }),
      (error: unknown) => {
        if (!(error instanceof Unshowable)) throw error;
        return { text: `[image not shown: ${name}. ${error.message}]` };
      },
    );
    artifacts.push(Artifact.fromJSON({ artifactId: id, name, parts: [part] }));
  }
  return artifacts;
}

function isModeOf(type: string, mode: string): boolean {
  return [type, 'image/*', 'image', '*/*'].includes(mode.toLowerCase());
}
