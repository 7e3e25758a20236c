// all-MiniLM-L6-v2, in its published ONNX form.
import { basename, join } from 'node:path';
import type { PinnedFile } from '../../host/pull/hub.ts';
import { meaningFolder } from '../../layout.ts';

const MODEL = { repository: 'Xenova/all-MiniLM-L6-v2', revision: '751bff37182d3f1213fa05d7196b954e230abad9' };

export const TOKENIZER: PinnedFile = {
  ...MODEL,
  file: 'tokenizer.json',
  bytes: 711_661,
  sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
};

export const NETWORK: PinnedFile = {
  ...MODEL,
  file: 'onnx/model_quantized.onnx',
  bytes: 22_972_370,
  sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};

export function pathOf({ repository, file }: PinnedFile): string {
  return join(meaningFolder(), basename(repository), file);
}
