import { join } from 'node:path';
import type { Payload } from '../core/assistants/event';
import { field, parseJson } from '../core/data';
import { userWords } from '../core/record/user-words';
import { MINUTE } from '../core/text/words';
import { readTail } from '../io/transcripts/read';

/** A command's text may wait for the shell commands in it. A script's prompt is not logged, and must not get an old one. */
const SAME_PROMPT = 2 * MINUTE;

/**
 * Gemini CLI gives its hook the text of a slash command, which the user has not typed. What they typed is by then the
 * session's last entry in `logs.json`, beside the folder of its transcripts.
 */
export function withTypedPrompt(payload: Payload): Payload {
  const transcript = field(payload, 'transcript_path');
  if (payload.hook_event_name !== 'BeforeAgent' || !transcript) return payload;
  const entries = readTail(join(transcript, '..', '..', 'logs.json')).match(/^ {2}\{$[^]*?^ {2}\}/gm) ?? [];
  const last = parseJson(
    entries.findLast((entry) => field(parseJson(entry), 'sessionId') === payload.session_id) ?? '',
  );
  const timeOf = (row: unknown) => Date.parse(field(row, 'timestamp') ?? '');
  const typed = field(last, 'message') ?? '';
  const isCommand = typed.startsWith('/') && userWords(typed) !== '' && timeOf(payload) - timeOf(last) < SAME_PROMPT;
  return isCommand ? { ...payload, prompt: typed } : payload;
}
