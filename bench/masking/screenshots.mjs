// Takes each layout in Chromium or in xterm: light and dark, at 1× and 2×. Needs chromium, xterm, Xvfb and xdotool.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { LAYOUTS } from './layouts.mjs';
import { valuesFor } from './values.mjs';

const THEMES = { light: { ink: '#1f2328', paper: '#ffffff' }, dark: { ink: '#d0d4da', paper: '#16181d' } };
const [COLUMNS, ROWS] = [80, 18];
/** A secret, or a word. */
const PIECE = /⟦[^⟧]*⟧|[^\s⟦]+/g;

/** Yields `{ name, png, pieces }`. A piece is `{ text, isSecret, boxes }`, with a box for each line that it is on. */
export async function* screenshots(half) {
  const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium';
  const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
  const screen = await startScreen();
  try {
    for (const [layout, fill] of Object.entries(LAYOUTS[half])) {
      for (const [theme, colours] of Object.entries(THEMES)) {
        for (const scale of [1, 2]) {
          const name = `${layout}-${theme}-${scale}x`;
          const { html, terminal } = fill(valuesFor(name));
          const taking = html ? inBrowser(browser, html, colours, scale) : inXterm(screen, terminal, colours, scale);
          yield { name, ...(await taking) };
        }
      }
    }
  } finally {
    screen.close();
    await browser.close();
  }
}

async function inBrowser(browser, html, { ink, paper }, deviceScaleFactor) {
  const page = await browser.newPage({ viewport: { width: 820, height: 460 }, deviceScaleFactor });
  const marked = html.replace(/(^|>)([^<]+)/g, (_, end, text) => end + text.replace(PIECE, spanOf));
  await page.setContent(`<!doctype html><style>
    body { margin: 20px; font: 14px/1.45 sans-serif; color: ${ink}; background: ${paper}; overflow-wrap: anywhere }
    td { padding: 5px 18px 5px 0; border-bottom: 1px solid #8884 }
    .field { padding: 6px 10px; border: 1px solid #888; border-radius: 6px }
  </style>${marked}`);
  const pieces = await page.$$eval('span', (spans) =>
    spans.map((span) => ({
      text: span.textContent,
      isSecret: span.className === 'secret',
      boxes: [...span.getClientRects()].map(({ x, y, width, height }) => {
        const scale = window.devicePixelRatio;
        return { x: x * scale, y: y * scale, width: width * scale, height: height * scale };
      }),
    })),
  );
  const png = await page.screenshot({ fullPage: true });
  await page.close();
  return { png, pieces };
}

const spanOf = (piece) =>
  piece[0] === '⟦' ? `<span class="secret">${piece.slice(1, -1)}</span>` : `<span>${piece}</span>`;

async function startScreen() {
  const folder = mkdtempSync(join(tmpdir(), 'mur-screen-'));
  const flags = ['-displayfd', '1', '-screen', '0', '1600x900x24', '-fbdir', folder, '-nocursor', '-noreset'];
  const server = spawn('Xvfb', flags, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(server.stdout, 'data');
  return {
    env: { ...process.env, DISPLAY: `:${String(number).trim()}` },
    file: join(folder, 'Xvfb_screen0'),
    close() {
      server.kill();
      rmSync(folder, { recursive: true });
    },
  };
}

async function inXterm({ env, file }, text, { ink, paper }, scale) {
  const border = 6 * scale;
  const font = ['-fa', `DejaVu Sans Mono:pixelsize=${13 * scale}`, '-fg', ink, '-bg', paper];
  const frame = ['-geometry', `${COLUMNS}x${ROWS}+0+0`, '-b', String(border), '-bw', '0'];
  // The answer to the cursor query comes once xterm has taken the text. The pause is for drawing it.
  const script = 'stty -echo; printf "%s\\033[6n" "$0"; read -d R; sleep 1; echo $WINDOWID >&3; sleep 60';
  const shown = text.replace(/[⟦⟧]/g, '');
  const xterm = spawn('xterm', [...font, ...frame, '-e', 'bash', '-c', script, shown], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const [id] = await once(xterm.stdio[3], 'data');
  const geometry = String(execFileSync('xdotool', ['getwindowgeometry', String(id).trim()], { env }));
  const [width, height] = /(\d+)x(\d+)/.exec(geometry).slice(1).map(Number);
  const png = await windowOf(readFileSync(file), width, height);
  xterm.kill();
  await once(xterm, 'exit');
  const cell = { width: (width - 2 * border) / COLUMNS, height: (height - 2 * border) / ROWS };
  return { png, pieces: piecesOnGrid(text, cell, border) };
}

/** The top left of an XWD file, whose pixels are blue, green, red and a spare byte. */
function windowOf(xwd, width, height) {
  const [start, rowBytes] = [xwd.readUInt32BE(0) + 12 * xwd.readUInt32BE(76), xwd.readUInt32BE(48)];
  const rgb = Buffer.alloc(width * height * 3).map((_, i) => {
    const pixel = Math.floor(i / 3);
    return xwd[start + Math.floor(pixel / width) * rowBytes + 4 * (pixel % width) + 2 - (i % 3)];
  });
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
}

function piecesOnGrid(text, cell, border) {
  const bare = (part) => part.replace(/[⟦⟧]/g, '');
  const pieces = [];
  let top = 0;
  for (const line of text.split('\n')) {
    for (const { 0: piece, index } of line.matchAll(PIECE)) {
      const boxes = [];
      const start = bare(line.slice(0, index)).length;
      for (let [at, end] = [start, start + bare(piece).length]; at < end; ) {
        const [row, column] = [top + Math.floor(at / COLUMNS), at % COLUMNS];
        const length = Math.min(end - at, COLUMNS - column);
        const [x, y] = [border + column * cell.width, border + row * cell.height];
        boxes.push({ x, y, width: length * cell.width, height: cell.height });
        at += length;
      }
      pieces.push({ text: bare(piece), isSecret: piece[0] === '⟦', boxes });
    }
    top += Math.max(1, Math.ceil(bare(line).length / COLUMNS));
  }
  if (top > ROWS) throw new Error('The text has scrolled.');
  return pieces;
}
