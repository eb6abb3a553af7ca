import * as vscode from 'vscode';
import { HandshakeError } from '../../core/errors';
import { scrub } from '../../core/record/barrier';
import { MAX_FILE_BYTES } from '../../io/files';
import { paragraphs, PLAIN, titledList } from '../../operations/format';
import { savedIn } from '../turn/memory';
import type { ChatTool } from './tools';
import type { Turn } from '../turn/turn';

export interface Briefing {
  readonly context: string | undefined;
  /** Lines that hold for the whole session. */
  readonly standing: readonly string[];
  /** Lines for this turn, which go next to the request. */
  readonly now: readonly string[];
}

const ROLE = "You are a coding assistant in the user's editor.";
const BEFORE_CONTEXT =
  "The project's handshake follows, as it is now: it replaces what earlier messages say of it. Work from it, and do not recite it.";

/** The participant's own remarks before a reply, such as an adjustment, are quoted lines. */
const NOTICES = /^(?:\s*>.*\n)+/;

/** The part of the model's input that is kept free for tool calls and their results. */
const RESERVE = 0.2;

/** The messages for a turn, within the model's limit: the context and the request always, then files, then history. */
export async function buildPrompt(
  turn: Turn,
  { context, standing, now }: Briefing,
  tools: readonly ChatTool[],
): Promise<vscode.LanguageModelChatMessage[]> {
  const { request, token, history, forgotten } = turn;
  const { model } = request;
  const measure = async (text: string) => (await model.countTokens(text, token)) + 4;
  const instructions = paragraphs(ROLE, titledList(PLAIN, '## How to work', standing));
  const current = context === undefined ? [] : [paragraphs(BEFORE_CONTEXT, context)];
  const asked = paragraphs(titledList(PLAIN, 'From Handshake, for this reply:', now), request.prompt);
  const fixed = await measure(instructions + current.join('') + JSON.stringify(tools) + asked);
  if (fixed > model.maxInputTokens) {
    const problem = `With the handshake, this message has ${fixed} tokens, and ${model.name} takes ${model.maxInputTokens}.`;
    throw new HandshakeError('too-long', { problem, remedy: 'Shorten it, or pick a larger model.' });
  }
  let room = model.maxInputTokens * (1 - RESERVE) - fixed;

  const files: string[] = [];
  const attachments = await readAttachments(turn);
  for (const [index, { name, text }] of attachments.entries()) {
    const share = (room * (history.length > 0 ? 0.8 : 1)) / (attachments.length - index);
    let kept = text.slice(0, Math.max(0, share * 8));
    const block = () =>
      `Attached, ${name}${kept === text ? '' : ' (cut short to fit)'}:\n${turn.host.format.block(kept)}`;
    let cost = await measure(block());
    for (; cost > share && kept !== ''; cost = await measure(block()))
      kept = kept.slice(0, Math.max(0, (kept.length * share * 0.9) / cost));
    if (kept !== text) turn.context?.warn(`${name} was cut short to fit ${model.name}.`);
    if (cost > share) continue;
    files.push(block());
    room -= cost;
  }

  const earlier: vscode.LanguageModelChatMessage[] = [];
  for (const { asked, answered } of scrub(exchanges(history), forgotten).reverse()) {
    room -= await measure(asked + answered);
    if (room < 0) break;
    earlier.unshift(vscode.LanguageModelChatMessage.User(asked), vscode.LanguageModelChatMessage.Assistant(answered));
  }
  return [
    vscode.LanguageModelChatMessage.User(instructions),
    ...earlier,
    // It changes from turn to turn. After the history, it leaves that in the provider's prompt cache.
    ...current.map((text) => vscode.LanguageModelChatMessage.User(text)),
    vscode.LanguageModelChatMessage.User([...files, asked].join('\n\n')),
  ];
}

/**
 * Earlier requests with their answers. `/handshake` is left out, since the context is given anyway, and so is
 * whatever shows the profile.
 */
function exchanges(history: vscode.ChatContext['history']): { asked: string; answered: string }[] {
  return history.flatMap((turn, index) => {
    const reply = history[index + 1];
    if (
      !(turn instanceof vscode.ChatRequestTurn && reply instanceof vscode.ChatResponseTurn) ||
      turn.command === 'handshake' ||
      savedIn(reply)?.private === true
    )
      return [];
    const asked = `${turn.command ? `/${turn.command} ` : ''}${turn.prompt}`.trim();
    const answered = reply.response
      .map((part) => (part instanceof vscode.ChatResponseMarkdownPart ? part.value.value : ''))
      .join('')
      .replace(NOTICES, '')
      .trim();
    return asked !== '' && answered !== '' ? [{ asked, answered }] : [];
  });
}

async function readAttachments({ request, context }: Turn): Promise<{ name: string; text: string }[]> {
  const read = request.references.toReversed().map(async ({ value, id }) => {
    if (typeof value === 'string') return [{ name: id, text: value }];
    const uri = value instanceof vscode.Location ? value.uri : value;
    if (!(uri instanceof vscode.Uri)) return [];
    const name = vscode.workspace.asRelativePath(uri);
    try {
      if (uri.scheme === 'file' && (await vscode.workspace.fs.stat(uri)).size > MAX_FILE_BYTES)
        throw new Error('Too large');
      const document = await vscode.workspace.openTextDocument(uri);
      if (!(value instanceof vscode.Location)) return [{ name, text: document.getText() }];
      return [{ name: `${name} from line ${value.range.start.line + 1}`, text: document.getText(value.range) }];
    } catch {
      context?.warn(`${name} is not a text file of at most 5 MB, so the model was not given it.`);
      return [];
    }
  });
  return (await Promise.all(read)).flat();
}
