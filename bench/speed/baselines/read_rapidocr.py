"""Answers each line `[PATH]` with that picture's text. RapidOCR's defaults are PP-OCRv6 small, on all cores."""
import json
import os
import sys

from rapidocr import RapidOCR

threads = 1 if os.environ.get('CPU_TIME') else -1
reader = RapidOCR(params={'Global.log_level': 'error', 'EngineConfig.onnxruntime.intra_op_num_threads': threads})
for line in sys.stdin:
    (path,) = json.loads(line)
    print(json.dumps('\n'.join(reader(path).txts or ())), flush=True)
