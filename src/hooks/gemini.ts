import { join } from 'node:path';
import type { Payload } from '../core/assistants/event';
import { field, parseJson } from '../core/data';
import { userWords } from '../core/record/user-words';
import { firstRows, readTail } from '../io/transcripts/read';

/**
 * Milliseconds. A command's text may wait for the shell commands in it, but a script's prompt is not logged, and must not
 * get an old one. After `/resume` the entries still name the session that was left.
 */
const AGE = { own: 120_000, any: 2000 };

/** The event with the session and the prompt that the user knows. */
export function corrected(payload: Payload): Payload {
  const transcript = field(payload, 'transcript_path');
  return transcript ? withTypedPrompt(withFirstId(payload, transcript), transcript) : payload;
}

/**
 * When Gemini CLI falls back on another model, it gives its hooks a new id for the same conversation. The transcript keeps
 * the first id, and its name ends with the start of that.
 */
function withFirstId(payload: Payload, transcript: string): Payload {
  const named = /-([\da-f]{8})\.jsonl?$/.exec(transcript)?.[1];
  if (!named || payload.hook_event_name === 'SessionStart' || field(payload, 'session_id')?.startsWith(named))
    return payload;
  const [header] = firstRows(transcript);
  return { ...payload, session_id: field(header, 'sessionId') ?? payload.session_id };
}

/**
 * Gemini CLI gives its hook the text of a slash command, which the user has not typed. What they typed is by then the
 * session's last entry in `logs.json`, beside the folder of its transcripts.
 */
function withTypedPrompt(payload: Payload, transcript: string): Payload {
  if (payload.hook_event_name !== 'BeforeAgent') return payload;
  const entries = readTail(join(transcript, '..', '..', 'logs.json')).match(/^ {2}\{$[^]*?^ {2}\}/gm) ?? [];
  const timeOf = (row: unknown) => Date.parse(field(row, 'timestamp') ?? '');
  const ageOf = (row: unknown) => timeOf(payload) - timeOf(row);
  const isCandidate = (row: unknown) => field(row, 'sessionId') === payload.session_id || ageOf(row) < AGE.any;
  const last = parseJson(entries.findLast((entry) => isCandidate(parseJson(entry))) ?? '');
  const typed = field(last, 'message') ?? '';
  const isCommand = typed.startsWith('/') && userWords(typed) !== '' && ageOf(last) < AGE.own;
  return isCommand ? { ...payload, prompt: typed } : payload;
}
