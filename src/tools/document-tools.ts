import { findTextTool } from './find-text.ts';
import { readTextTool } from './read-text.ts';
import type { Tool } from './tool.ts';
import { viewImageTool } from './view-image.ts';

/** The tools that also work on an id, and so need no grant. */
export const DOCUMENT_TOOLS: Tool[] = [viewImageTool, readTextTool, findTextTool];
