import { HandshakeError, quietly } from '../../core/errors';
import { withoutMarked, withoutPrivate } from '../../core/record/exchange';
import { dropInvisible } from '../../core/text/invisible';
import { redact } from '../../core/text/secrets';
import { flatten } from '../../core/text/words';
import { locate } from '../../io/location';
import { isCrewFile } from '../../io/project';
import { liveLogs } from '../../io/record/log';
import type { Context } from '../operation';

export const MAX_NOTE_LENGTH = 10_000;

/** A user's or a model's text, ready to be stored. */
export function cleanText(text: string, context: Context): string {
  if (text.length > MAX_NOTE_LENGTH) {
    const problem = `The text has ${text.length} characters, and the limit is ${MAX_NOTE_LENGTH}.`;
    throw new HandshakeError('too-long', { problem, remedy: 'Put the details in a file, and note its path.' });
  }
  const open = withoutPrivate(text);
  if (open !== text) context.warn('The text after <private> was left out.');
  const visible = dropInvisible(open);
  const redacted = redact(withoutMarked(visible, context.actor === 'user' ? [] : liveMarks(context)));
  if (redacted !== visible) context.warn('The text held what looks like a secret, which was redacted.');
  if (flatten(redacted) !== '') return flatten(redacted);
  throw new HandshakeError('usage', { problem: 'The text is empty.', remedy: 'Say what to record.' });
}

/** An assistant may repeat a password or a private name that its session was given. */
function liveMarks({ cwd }: Context): string[] {
  return quietly(() => liveLogs(locate(cwd, isCrewFile)).flatMap(({ head }) => head.exchange.secrets ?? [])) ?? [];
}
