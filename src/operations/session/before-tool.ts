import type { Adapter, Reply } from '../../core/assistants/event';
import type { ToolCall } from '../../core/record/tool-call';
import type { Location } from '../../io/location';
import { type StateFile, stateFile } from '../../io/store/state';
import { isUnattended } from '../../io/unattended';
import { crewBeforeTool } from '../crew/hooks';
import { protectOthers } from '../crew/protect';
import type { Context } from '../operation';
import { enforceGuards } from '../rules/enforce';
import { type ToolCheck, type ToolUse, toolUse } from '../tool-use';
import { causeOf } from './hook-event';

const CHECKS: readonly ToolCheck[] = [enforceGuards, protectOthers];

/** The pre-tool hook. It reads no handshake, since it runs before every edit and command. */
export async function beforeTool(
  call: ToolCall,
  { adapter, session, folder }: { adapter: Adapter; session: string; folder: string },
  location: Location,
  context: Context,
): Promise<Reply> {
  const asks = () => adapter.asks && !(adapter.waitsUnattended && isUnattended(adapter.agent, context.variables));
  const use = toolUse(call, { session, folder, asks }, context);
  const checked = await checkToolUse(use, location, context);
  // A call that is stopped may change nothing, and its text may never reach the model.
  const news = checked.stop
    ? []
    : await crewBeforeTool(use, location, context).catch((error: unknown) => context.warn(causeOf(error)));
  const reply = { ...checked, text: [checked.text, ...(news ?? [])].filter(Boolean).join('\n') };
  if (!adapter.tellsLateOn || !reply.text) return reply;
  keepLateText(location, session, reply.text);
  return { ...reply, text: undefined };
}

/** What all checks say of a tool call; a denial wins over a question. A check that fails is reported and stops nothing. */
export async function checkToolUse(use: ToolUse, location: Location, context: Context): Promise<Reply> {
  const replies: Reply[] = [];
  for (const check of CHECKS) {
    try {
      replies.push((await check(use, location, context)) ?? {});
    } catch (error) {
      context.warn(causeOf(error));
    }
  }
  const lines = (pick: (reply: Reply) => string | undefined) => replies.map(pick).filter(Boolean).join('\n');
  const userLine = lines((reply) => reply.userLine);
  const denial = lines(({ stop }) => (stop && (stop.action === 'deny' || !use.asks()) ? stop.reason : undefined));
  if (denial) return { userLine, stop: { action: 'deny', reason: denial } };
  const question = lines(({ stop }) => stop?.reason);
  return {
    userLine,
    text: lines(({ text }) => text),
    stop: question ? { action: 'ask', reason: question } : undefined,
  };
}

/** What was said before a tool, for an assistant that takes it only afterwards. */
export function takeLateText(location: Location, session: string): string | undefined {
  const { text } = lateFile(location, session).read();
  if (typeof text !== 'string') return undefined;
  keepLateText(location, session, undefined);
  return text;
}

function keepLateText(location: Location, session: string, text: string | undefined): void {
  lateFile(location, session).update({ text });
}

function lateFile(location: Location, session: string): StateFile {
  return stateFile(location, 'hookSession', `${session} late`);
}
