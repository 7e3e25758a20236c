// Installs the programs that mur is measured against, once, into `mur-bench` beside mur's own cache.
import { execFileSync, spawn } from 'node:child_process';
import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';

const MODEL = 'HuggingFaceTB/SmolVLM-500M-Instruct';
const MODEL_FILES = [
  ...['config', 'generation_config', 'preprocessor_config', 'processor_config'].map((name) => `${name}.json`),
  ...['chat_template.json', 'tokenizer_config.json', 'tokenizer.json', 'model.safetensors'],
];
const PYTHON_PACKAGES = {
  markitdown: ['markitdown[docx]==0.1.10'],
  presidio: ['presidio-image-redactor==0.0.62'],
  rapidocr: ['rapidocr==3.10.0', 'onnxruntime==1.30.0'],
  pytorch: ['torch==2.13.0', 'transformers==5.27.1', 'pillow', 'gguf==0.19.0'],
};

export const benchCache = (...parts) =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mur-bench', ...parts);

/** What it prints goes to stderr, apart from the figures. */
export const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });

/** Gives the folder `name` of the cache, filled by `fill` unless that was done before. */
export function installed(name, fill) {
  const [folder, mark] = [benchCache(name), benchCache(name, 'installed')];
  if (existsSync(mark)) return folder;
  console.error(`Setting up ${folder}, once.`);
  fill(folder);
  writeFileSync(mark, '');
  return folder;
}

/** The `bin` folder of a package from conda-forge. Needs micromamba. */
export function condaPrograms(name, version) {
  const create = (folder) =>
    run('micromamba', 'create', '--yes', '--quiet', '--prefix', folder, '-c', 'conda-forge', `${name}=${version}`);
  return join(installed(name, create), 'bin');
}

/** The interpreter of a virtual environment with one of `PYTHON_PACKAGES`. */
export function python(name) {
  const folder = installed(name, (venv) => {
    run('python3', '-m', 'venv', venv);
    run(join(venv, 'bin/pip'), 'install', '--quiet', ...PYTHON_PACKAGES[name]);
  });
  return join(folder, 'bin/python');
}

/** The folder with the built-in model as it is published. */
export async function publishedModel() {
  mkdirSync(benchCache('weights'), { recursive: true });
  for (const file of MODEL_FILES) {
    const path = benchCache('weights', file);
    if (existsSync(path)) continue;
    const response = await fetch(
      `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${MODEL}/resolve/main/${file}`,
    );
    if (!response.ok) throw new Error(`The hub answered ${response.status} for ${file}.`);
    await pipeline(response.body, createWriteStream(`${path}.part`));
    renameSync(`${path}.part`, path);
  }
  return benchCache('weights');
}

/** Runs a script of this folder that answers each line of JSON with one. */
export function startScript(environment, script, ...args) {
  const child = spawn(python(environment), [join(import.meta.dirname, script), ...args], {
    stdio: ['pipe', 'pipe', 2],
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async ask(...question) {
      child.stdin.write(`${JSON.stringify(question)}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`${script} has ended.`);
      return JSON.parse(value);
    },
    close: () => child.kill(),
  };
}
