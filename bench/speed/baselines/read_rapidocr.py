"""Answers each line `[PATH]` with that picture's text. RapidOCR's defaults are PP-OCRv6 small, on all cores."""
import json
import sys

from rapidocr import RapidOCR

reader = RapidOCR(params={'Global.log_level': 'error'})
for line in sys.stdin:
    (path,) = json.loads(line)
    print(json.dumps('\n'.join(reader(path).txts or ())), flush=True)
