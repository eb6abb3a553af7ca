import type { CloseRecord, JournalRecord } from '../../core/journal/records';
import { filesOf } from '../../core/record/acts';
import { redact } from '../../core/text/secrets';
import { listJournals, readRecords } from '../../io/journal';
import type { Project } from '../../io/project';
import { logOf } from '../../io/record/log';
import { sessionIn } from '../../io/record/session';
import type { Context } from '../operation';
import { projectOf } from '../project/open';

/** A training-pair candidate, in the chat shape that fine-tuning tools read. */
export interface Pair {
  readonly version: 1;
  readonly session: string;
  readonly at: string;
  readonly by: string;
  readonly branch?: string;
  readonly summary: string;
  readonly messages: readonly { readonly role: 'user' | 'assistant'; readonly content: string }[];
}

/** Each closed session's notes and summary, oldest first. Prompts and the profile are never part of it. */
export async function exportSessions(context: Context): Promise<{ pairs: Pair[] }> {
  const project = await projectOf(context, true);
  const pairs = listJournals(project).flatMap(({ path }) => pairsIn(readRecords(path).records, project));
  if (pairs.length === 0) context.warn('No session has closed with a summary yet, so there is nothing to export.');
  return { pairs: pairs.sort((a, b) => a.at.localeCompare(b.at)) };
}

function pairsIn(records: readonly JournalRecord[], project: Project): Pair[] {
  const facts = new Map<string, Set<string>>();
  const add = (session: string, line: string) =>
    facts.set(session, (facts.get(session) ?? new Set<string>()).add(line));
  const pairs: Pair[] = [];
  for (const record of records) {
    if (record.type === 'note') add(record.session, `- ${record.kind}: ${record.text}`);
    if (record.type !== 'close') continue;
    const turns = record.summary ? sessionIn(logOf(project, record.session)).turns : [];
    for (const file of turns.filter(({ at }) => at <= record.at).flatMap(filesOf))
      add(record.session, `- changed: ${file}`);
    if (record.summary) pairs.push(pairOf(record, redact(record.summary), [...(facts.get(record.session) ?? [])]));
    facts.delete(record.session);
  }
  return pairs;
}

function pairOf({ session, at, by, branch }: CloseRecord, summary: string, facts: readonly string[]): Pair {
  const request = ['Summarise this coding session for the next one, in at most three sentences.', ...facts].join('\n');
  return {
    version: 1,
    session: redact(session),
    at,
    by: redact(by),
    branch: branch && redact(branch),
    summary,
    messages: [
      { role: 'user', content: redact(request) },
      { role: 'assistant', content: summary },
    ],
  };
}
