"""Answers each line `[PATH, QUESTION]` with transformers, in float32. Usage: ask_pytorch.py MODEL_FOLDER"""
import json
import sys

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor, logging

logging.disable_progress_bar()
logging.set_verbosity_error()
processor = AutoProcessor.from_pretrained(sys.argv[1])
model = AutoModelForImageTextToText.from_pretrained(sys.argv[1], dtype=torch.float32)

for line in sys.stdin:
    path, question = json.loads(line)
    picture = Image.open(path).convert('RGB')
    content = [{'type': 'image'}, {'type': 'text', 'text': question}]
    prompt = processor.apply_chat_template([{'role': 'user', 'content': content}], add_generation_prompt=True)
    # By default it would enlarge the picture to 2048 px, and do three times the work.
    inputs = processor(text=prompt, images=[picture], size={'longest_edge': max(picture.size)}, return_tensors='pt')
    tokens = model.generate(**inputs, do_sample=False, max_new_tokens=64)[0, inputs.input_ids.shape[1]:]
    print(json.dumps(processor.decode(tokens, skip_special_tokens=True)), flush=True)
