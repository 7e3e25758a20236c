export const BUILTIN_MODEL = 'HuggingFaceTB/SmolVLM-500M-Instruct';
