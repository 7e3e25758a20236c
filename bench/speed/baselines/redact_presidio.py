"""Answers each line `[PATH, OUT]` once Presidio's image redactor, with its defaults, has written OUT."""
import json
import sys

import tldextract
from PIL import Image
from presidio_image_redactor import ImageRedactorEngine

# Its check of e-mail domains would otherwise download a list, of which it has a copy.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
engine = ImageRedactorEngine()
for line in sys.stdin:
    path, out = json.loads(line)
    engine.redact(Image.open(path).convert('RGB')).save(out)
    print('null', flush=True)
