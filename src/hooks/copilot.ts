// Two routes that Copilot CLI documents, and no other assistant has.
import type { Payload, Reply } from '../core/assistants/event';
import { field } from '../core/data';
import { dropInvisible } from '../core/text/invisible';
import type { Location } from '../io/location';
import { logOf } from '../io/record/log';

/** The two hooks of one prompt follow each other at once. */
const SAME_PROMPT = 15_000;

/** The prompt as the model will get it, in the event `userPromptTransformed` alone. */
export function transformedPrompt(payload: Payload): string | undefined {
  return field(payload, 'transformedPrompt');
}

/**
 * What the prompt's own hook told, if Copilot has dropped it, as its documentation says that it may. That hook still
 * does the work, because VS Code and earlier versions have no other.
 */
export function droppedText(prompt: string, session: string, location: Location, now: Date): Reply {
  const log = logOf(location, session);
  const since = Math.max(Date.parse(log.head.asked ?? '') || 0, now.getTime() - SAME_PROMPT);
  const texts = log
    .entries()
    .flatMap((entry) =>
      entry.type === 'told' && entry.moment === 'prompt' && Date.parse(entry.at) >= since ? entry.told : [],
    )
    .map(({ text }) => text)
    .filter(Boolean);
  // A text may have been cut or escaped on its way, so only its first letters are looked for.
  const letters = (text: string) => text.replace(/&\w+;|[^\p{L}\p{N}]/gu, '');
  const given = texts.length > 0 ? letters(prompt) : '';
  return texts.some((text) => given.includes(letters(text).slice(0, 40))) ? {} : { text: texts.join('\n\n') };
}

/** The answer to `userPromptTransformed`. The user's prompt is never cut, however long. */
export function extendedPrompt(prompt: string, { text }: Reply): string {
  if (!text) return '';
  const modifiedTransformedPrompt = `${prompt}\n\n<system_reminder>\n${dropInvisible(text)}\n</system_reminder>`;
  return `${JSON.stringify({ modifiedTransformedPrompt })}\n`;
}

/** The line to print before the answer. Copilot CLI shows the user nothing else of a hook's. */
export function progressLine({ userLine, stop }: Reply, variables: NodeJS.ProcessEnv): string {
  // A version that cannot read two lines must not lose a denial.
  return userLine && !stop && variables.COPILOT_CLI
    ? `${JSON.stringify({ type: 'progress', message: userLine })}\n`
    : '';
}
