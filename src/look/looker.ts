// One question about some files, with no agent: a single turn that can reach only those, and keeps no conversation.

import { DEFAULT_LIMITS } from '../agent/limits.ts';
import type { Fit } from '../media/fit.ts';
import { ImageLoader } from '../media/image-loader.ts';
import type { Passwords } from '../media/locked.ts';
import { openPath } from '../media/open-path.ts';
import type { Output } from '../media/output.ts';
import type { ImageRef, Selection, View } from '../media/picture.ts';
import { isDrawn } from '../media/receipt.ts';
import { WHOLE } from '../media/video/time-range.ts';
import { fitLimitsOf } from '../models/capabilities/providers.ts';
import { Registry } from '../models/config/registry.ts';
import {
  documentsIn,
  imageRefsIn,
  isFilePart,
  isLeftOut,
  type Message,
  picturesOf,
  textPart,
} from '../models/conversation.ts';
import { Model } from '../models/model.ts';
import { toolsFor } from '../tools/table.ts';
import type { Tool } from '../tools/tool.ts';
import { AnswerFormat } from '../turn/answer/answer-format.ts';
import { readingFor } from '../turn/masking.ts';
import type { QuestionOptions } from '../turn/question.ts';
import { outputsIn } from '../turn/report/outputs.ts';
import { runTurn } from '../turn/turn.ts';
import type { Attachment, RequestPart, TurnEvent } from '../turn/types.ts';
import { type GivenFile, sortedOut } from './given.ts';
import { type RawAnswer, type RawResult, rawResultOf } from './raw-result.ts';
import { makeSaveFolder, savePictures } from './save.ts';
import { saveOutputs } from './save-outputs.ts';

const LIMITS = { maxSteps: DEFAULT_LIMITS.max_steps, timeoutSecs: DEFAULT_LIMITS.turn_timeout_secs };

export interface LookerSettings {
  model?: string;
  options: QuestionOptions;
  dryRun?: boolean;
  /** A folder for exactly what is sent. */
  save?: string;
  /** A folder for the pictures that the model puts into its answer. */
  outputs?: string;
  /** The caller gets the result as data, which lists such pictures even without that folder. */
  listsOutputs?: boolean;
  /** The two files are compared, and the model gets their differences. */
  diff?: boolean;
  passwords?: Passwords;
  /** Mask secrets, whatever the model's entry says. */
  redact?: boolean;
  /** Awaited before a file that is searched is opened. */
  beforeOpening?(): Promise<void>;
}

export class Looker {
  readonly model: Model;
  readonly format?: AnswerFormat;
  readonly #settings: LookerSettings;

  private constructor(model: Model, format: AnswerFormat | undefined, settings: LookerSettings) {
    this.model = model;
    this.format = format;
    this.#settings = settings;
  }

  get options(): QuestionOptions {
    return this.#settings.options;
  }

  static async create(settings: LookerSettings): Promise<Looker> {
    const format = await AnswerFormat.of(settings.options);
    const model = new Model(new Registry().choose(settings.model), { redact: settings.redact });
    if (settings.save) await makeSaveFolder(settings.save);
    if (settings.outputs !== undefined) await makeSaveFolder(settings.outputs, '--outputs');
    // What a dry run shows is what would be sent, and for a model without vision that goes to its describer.
    const recipient = (!model.capabilities.traits.sees && model.describer) || model;
    return new Looker(settings.dryRun ? recipient : await model.unlock(), format, settings);
  }

  /** Each question has its own, so that a run over many files does not hold them all. */
  newLoader(): ImageLoader {
    return ImageLoader.inMemory(this.#settings.passwords);
  }

  async ask(
    question: string,
    given: GivenFile[],
    onEvent: (event: TurnEvent) => void,
    signal?: AbortSignal,
  ): Promise<RawResult> {
    const { model, format } = this;
    const { dryRun, save, diff, options, beforeOpening } = this.#settings;
    const loader = this.newLoader();
    const limits = fitLimitsOf(model.capabilities.traits);
    const { files, folder } = diff
      ? { files: given }
      : await sortedOut(given, model.capabilities.traits, beforeOpening);
    const compared = async (): Promise<RequestPart[]> =>
      (await import('./compared.ts')).comparedParts(files, loader, limits);
    const shown = diff ? await readingFor(model, compared) : files;
    const { outputs: outputFolder, listsOutputs } = this.#settings;
    const mayShow = outputFolder !== undefined || Boolean(listsOutputs && !format);
    const tools = async (messages: Message[]): Promise<Tool[]> => [
      ...(await (folder ? toolsFor('look-folder') : toolsNeeded(messages))),
      ...(mayShow && (folder || isGivenWhole(messages)) ? await toolsFor('look-outputs') : []),
    ];
    const fitted = new Map<ImageRef, Fit>();
    const record = await runTurn(
      {
        parts: question.trim() ? [...shown, textPart(question)] : shown,
        requireImages: true,
        folder,
        format,
        options,
        dryRun,
      },
      {
        model,
        signal,
        sentAt: new Date(),
        onEvent,
        onFitted: (image, fit) => fitted.set(image, fit),
        tools: diff ? undefined : tools,
        loader,
        ...LIMITS,
      },
    );
    if (save) await savePictures(save, fitted);
    const result = rawResultOf(record, dryRun ? null : format ? record.data : record.text, model.key);
    const outputs = outputsIn(record.messages);
    if (!outputs.length) return result;
    const bytesOf = (output: Output): Promise<Buffer> => loader.bytesOf(output);
    return { ...result, outputs: outputFolder ? await saveOutputs(outputFolder, outputs, bytesOf) : outputs };
  }

  /** Adds evidence to an earlier answer about this file, and asks no model. Gives it back as it is where that fails. */
  async trace(
    file: Attachment,
    earlier: RawAnswer,
    onEvent: (event: TurnEvent) => void,
    signal?: AbortSignal,
  ): Promise<RawAnswer> {
    const { model, format } = this;
    const options = { ...this.options, evidence: true };
    const { evidence, notices } = await runTurn(
      { parts: [file], requireImages: true, format, options, answered: { data: earlier.answer } },
      { model, signal, onEvent, loader: this.newLoader(), ...LIMITS },
    );
    return evidence && !notices.some(({ kind }) => kind === 'no-reader') ? { ...earlier, evidence } : earlier;
  }
}

/** Where the user has chosen what the model may see, `show_image` would get it the rest. */
function isGivenWhole(messages: Message[]): boolean {
  const isWhole = ({ page, region, at = WHOLE }: View): boolean => !page && !region && `${at}` === `${WHOLE}`;
  const given = messages.slice(0, 1).flatMap(picturesOf);
  const isChosen = given.some(({ contents, document }) => (contents ?? document)?.ranges);
  const refs = imageRefsIn(messages.slice(0, 1));
  return !isChosen && refs.some(({ original }) => isDrawn(original)) && refs.every(({ view }) => isWhole(view));
}

/** A lone picture needs no tools to be read. Nor does a file of which the user has chosen what the model may see. */
async function toolsNeeded(messages: Message[]): Promise<Tool[]> {
  const hasPages = documentsIn(messages).some(({ document }) => document.count > 1 && !document.ranges);
  const files = messages.flatMap(picturesOf).filter(isFilePart);
  // Its pictures may be more than one request takes.
  const hasMore = files.some(
    ({ contents }) => !contents.ranges && contents.items.some((it) => isLeftOut(it) || it.type === 'child'),
  );
  const wholeFiles = imageRefsIn(messages.slice(0, 1)).filter(
    ({ view, original }) => isDrawn(original) && !view.page && !view.region && !view.at,
  );
  const hasVideo = imageRefsIn(messages.slice(0, 1)).some(({ view }) => !view.region && `${view.at}` === `${WHOLE}`);
  return [
    ...(hasPages || hasVideo || hasMore ? await toolsFor('look-document') : []),
    ...(wholeFiles.length > 1 ? await toolsFor('look-several') : []),
  ];
}

export function fileAttachment(path: string, view?: Selection): GivenFile {
  return { type: 'attachment', name: path, isOnDisk: true, content: () => openPath(path), view };
}
