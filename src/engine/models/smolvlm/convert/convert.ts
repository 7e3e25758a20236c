// Turns published weights into ONNX graphs. Ready-made graphs are not on every mirror; safetensors are.
import { copyFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Failure, failureOf, systemCode } from '../../../../base/errors.ts';
import { CONVERTED, SOURCE } from '../../../layout.ts';
import { readArchitecture } from '../architecture.ts';
import { buildDecoderGraph } from './decoder-graph.ts';
import { Network } from './network.ts';
import { openWeights, type Weights } from './safetensors.ts';
import { buildVisionGraph } from './vision-graph.ts';

/** What the converting process tells its parent. */
export type ConversionReport = { done: number; total: number } | (Failure & { systemCode?: string });

/** The body of the converting process. */
export async function convertAndReport(source: string, target: string): Promise<void> {
  try {
    await convert(source, target);
  } catch (error) {
    report({ ...failureOf(error), systemCode: systemCode(error) });
    process.exitCode = 1;
  }
}

function report(news: ConversionReport): void {
  process.send?.(news);
}

async function convert(source: string, target: string): Promise<void> {
  const architecture = await readArchitecture(source);
  const path = join(source, SOURCE.weights);
  const read = openWeights(path);
  const total = statSync(path).size;
  let done = 0;
  const weights: Weights = (name) => {
    report({ done, total });
    const tensor = read(name);
    done += tensor.bfloat16.byteLength;
    return tensor;
  };

  const vision = new Network(join(target, CONVERTED.vision), weights);
  buildVisionGraph(vision, architecture);
  vision.save();

  const decoder = new Network(join(target, CONVERTED.decoder), weights);
  buildDecoderGraph(decoder, architecture.text_config);
  decoder.save();

  writeFileSync(join(target, CONVERTED.embeddings), weights('model.text_model.embed_tokens.weight').bfloat16);
  for (const file of [SOURCE.config, SOURCE.tokenizer]) copyFileSync(join(source, file), join(target, file));
  report({ done: total, total });
}
