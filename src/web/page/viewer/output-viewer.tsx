import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { legendOf, type Output } from '../../../media/output.ts';
import { sentUrl } from '../server/calls.ts';
import { agentName } from '../state/route.ts';
import { CopyButton } from '../widgets/copy-button.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { IconButton } from '../widgets/icon-button.tsx';
import { shapeOf } from './layout.ts';
import { Pane } from './pane.tsx';
import { Zoom } from './zoom.tsx';

/** A picture of an answer, enlarged. */
export function OutputViewer({ output }: { output: Output }): JSX.Element {
  const [zoom, setZoom] = useState(1);
  const tools = (
    <div class="tools">
      <Zoom zoom={zoom} onZoom={setZoom} />
      <OutputActions output={output} />
    </div>
  );
  return (
    <Dialog title={output.name} size="full" tools={tools}>
      <div class="stage">
        <Pane label="The picture" zoom={zoom}>
          <div class="sheet" style={shapeOf(output)}>
            <img src={sentUrl(agentName.value, output.sha256)} alt={altOf(output)} />
          </div>
        </Pane>
      </div>
    </Dialog>
  );
}

export function OutputActions({ output }: { output: Output }): JSX.Element {
  const href = sentUrl(agentName.value, output.sha256);
  const save = (): void => Object.assign(document.createElement('a'), { href, download: output.name }).click();
  return (
    <div class="pager">
      <CopyButton label="Copy the picture" picture={() => pngAt(href)} />
      <IconButton class="small" icon="download" label="Save the picture" onClick={save} />
    </div>
  );
}

export function altOf(output: Output): string {
  return [output.name, ...legendOf(output)].join('; ');
}

/** A clipboard takes no JPEG. */
async function pngAt(url: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
  canvas.getContext('2d')?.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}
