// Ollama, from conda-forge, with the built-in model's weights.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { byCpuTime } from '../cpu-time.mjs';
import { freePort } from '../rig.mjs';
import { benchCache, condaPrograms, installed, publishedModel, python, run } from './setup.mjs';

const MODELFILE = `FROM text.gguf
FROM vision.gguf
TEMPLATE """<|im_start|>User: {{ .Prompt }}<end_of_utterance>
Assistant:"""
`;
const START_TRIES = 300;

export async function startOllama() {
  const weights = await publishedModel();
  const program = join(condaPrograms('ollama', '0.24.*=cpu*'), 'ollama');
  const gguf = installed('gguf', (folder) => {
    run(python('pytorch'), join(import.meta.dirname, 'write_gguf.py'), weights, folder);
    writeFileSync(join(folder, 'Modelfile'), MODELFILE);
  });

  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, HOME: benchCache('gguf'), OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  const server = spawn(program, ['serve'], { env, stdio: 'ignore' });
  process.once('exit', () => server.kill());
  for (let n = 0; n < START_TRIES && !(await fetch(`http://${host}`).catch(() => {})); n++) await sleep(100);
  execFileSync(program, ['create', 'smolvlm'], { env, cwd: gguf, stdio: 'pipe' });
  return {
    async ask(path, prompt) {
      const images = [readFileSync(path, 'base64')];
      const options = { temperature: 0, num_predict: 64, num_thread: byCpuTime ? 1 : undefined };
      const body = JSON.stringify({ model: 'smolvlm', prompt, images, options, stream: false });
      const { response, error } = await (await fetch(`http://${host}/api/generate`, { method: 'POST', body })).json();
      if (error) throw new Error(`Ollama: ${error}`);
      return response;
    },
    close: () => server.kill(),
  };
}
