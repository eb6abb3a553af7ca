import { join } from 'node:path';
import type { Payload } from '../core/assistants/event';
import { field, parseJson } from '../core/data';
import { userWords } from '../core/record/user-words';
import { readTail } from '../io/transcripts/read';

/**
 * Milliseconds. A command's text may wait for the shell commands in it, but a script's prompt is not logged, and must not
 * get an old one. After `/resume` the entries still name the session that was left.
 */
const AGE = { own: 120_000, any: 2000 };

/**
 * Gemini CLI gives its hook the text of a slash command, which the user has not typed. What they typed is by then the
 * session's last entry in `logs.json`, beside the folder of its transcripts.
 */
export function withTypedPrompt(payload: Payload): Payload {
  const transcript = field(payload, 'transcript_path');
  if (payload.hook_event_name !== 'BeforeAgent' || !transcript) return payload;
  const entries = readTail(join(transcript, '..', '..', 'logs.json')).match(/^ {2}\{$[^]*?^ {2}\}/gm) ?? [];
  const timeOf = (row: unknown) => Date.parse(field(row, 'timestamp') ?? '');
  const ageOf = (row: unknown) => timeOf(payload) - timeOf(row);
  const isCandidate = (row: unknown) => field(row, 'sessionId') === payload.session_id || ageOf(row) < AGE.any;
  const last = parseJson(entries.findLast((entry) => isCandidate(parseJson(entry))) ?? '');
  const typed = field(last, 'message') ?? '';
  const isCommand = typed.startsWith('/') && userWords(typed) !== '' && ageOf(last) < AGE.own;
  return isCommand ? { ...payload, prompt: typed } : payload;
}
