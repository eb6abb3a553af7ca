import { count, dayOf } from '../../core/text/words';
import { type Format, paragraphs } from '../format';
import { defineOperation, type Operation, type Param, SESSION_PARAM } from '../operation';
import type { Told, ToldList } from './told';
import type { Contents } from './transfer';

const FILE = {
  type: 'string',
  positional: true,
  required: true,
  value: 'FILE',
  description: 'The file, such as memory.jsonl.',
} as const satisfies Param;

const told = defineOperation({
  name: 'told',
  summary: 'Show each text that a model was given in a session, with the moment and the reason.',
  params: { session: SESSION_PARAM },
  effect: 'read',
  chat: [
    {
      command: 'told',
      description: "Show what this chat's model, or else the latest session, was told",
      title: 'What Was the Assistant Told?',
      input: (text) => ({ session: text || undefined }),
    },
  ],
  run: async (input, context) => (await import('./told')).listTold(input, context),
  render: renderTold,
});

const pause = defineOperation({
  name: 'pause',
  summary: 'Capture and tell nothing in this project until `unpause`. Guards still hold.',
  params: {},
  effect: 'write',
  chat: [
    {
      command: 'pause',
      description: 'Capture and tell nothing in this project',
      title: 'Pause in This Project',
      input: () => ({}),
    },
  ],
  run: async (_, context) => (await import('./pause')).pause(context),
  render: (_, format) =>
    `Paused in this project: nothing is captured or told, and what happens now is never read later. Guards still hold. ${format.code('handshake unpause')} ends the pause.`,
});

const unpause = defineOperation({
  name: 'unpause',
  summary: 'Capture and tell again. What happened during the pause stays unread.',
  params: {},
  effect: 'write',
  chat: [{ command: 'unpause', description: 'End the pause', title: 'End the Pause', input: () => ({}) }],
  run: async (_, context) => (await import('./pause')).unpause(context),
  render: ({ since }) =>
    since === null ? 'Handshake was not paused here.' : 'Capturing and telling again, from the next request on.',
});

const exportMemory = defineOperation({
  name: 'memory export',
  summary: "Write this project's sessions to a file, for another clone.",
  params: { file: FILE },
  effect: 'write',
  palette: 'Export Memory…',
  run: async (input, context) => (await import('./transfer')).exportMemory(input, context),
  render: (contents, format) =>
    paragraphs(
      renderContents(contents, format),
      'It quotes your requests, the replies and the commands, without the secrets that were found. Keep it out of git.',
    ),
});

const importMemory = defineOperation({
  name: 'memory import',
  summary: 'Add the sessions in a file from `memory export`. Importing twice adds nothing.',
  params: { file: FILE },
  effect: 'write',
  palette: 'Import Memory…',
  run: async (input, context) => (await import('./transfer')).importMemory(input, context),
  render: ({ added, barred, ...contents }, format) =>
    paragraphs(
      renderContents(contents, format),
      (added > 0 ? `Added ${count(added, 'session')}.` : 'Nothing in it was new.') +
        (barred > 0 ? ` Left out ${count(barred, 'turn')}, forgotten or expired here.` : ''),
    ),
});

const keep = defineOperation({
  name: 'memory keep',
  summary: 'Show how much of the sessions is kept, or set for how many days. Older sessions are deleted at once.',
  params: {
    days: {
      type: 'string',
      positional: true,
      value: 'DAYS',
      description: 'A number, or forever, which is the default.',
    },
  },
  effect: 'write',
  run: async (input, context) => (await import('./keep')).keep(input, context),
  render: ({ days, sessions, bytes, mostBytes, expired }) =>
    (expired > 0 ? `Deleted ${count(expired, 'older session')}. ` : '') +
    `The record holds ${count(sessions, 'session')} in ${(bytes / 2 ** 20).toFixed(1)} MB. ` +
    `Sessions are kept ${days === null ? 'without expiry' : `for ${count(days, 'day')}`}, up to ${mostBytes / 2 ** 30} GB in all.`,
});

export const RECORD_OPERATIONS: readonly Operation[] = [told, pause, unpause, exportMemory, importMemory, keep];

const MOMENTS: Readonly<Record<Told['moment'], string>> = {
  start: 'at the start',
  prompt: 'with a prompt',
  'before-tool': 'before a tool',
  tool: 'after a tool',
  subagent: 'to a subagent',
  'turn-end': "at a turn's end",
  compaction: 'at a compaction',
  end: 'at the end',
  asked: 'when it asked',
};

function renderTold({ session, by, told: texts }: ToldList, format: Format): string {
  if (session === null) return 'No session has been told anything in this project yet.';
  const name = `Session ${format.code(session)}${by ? ` (${format.text(by)})` : ''}`;
  return paragraphs(
    `${name} was told ${texts.length > 0 ? `${count(texts.length, 'text')}.` : 'nothing.'}`,
    ...texts.flatMap(({ at, moment, reason, text }) => [
      format.heading(
        `${dayOf(new Date(at))} ${new Date(at).toTimeString().slice(0, 5)}, ${MOMENTS[moment]}: ${reason}`,
      ),
      text === '' ? 'Its text was not kept.' : format.block(text),
    ]),
  );
}

function renderContents(
  { file, sessions, threads, requests, assistants, from, until }: Contents,
  format: Format,
): string {
  if (from === null || until === null) return `${format.code(file)} holds no session.`;
  const days = [...new Set([from, until].map((at) => dayOf(new Date(at))))].join(' to ');
  return `${format.code(file)} holds ${count(sessions, 'session')} (${format.text(assistants.join(', '))}; ${days}), with ${count(threads, 'thread')} and ${count(requests, 'request')}.`;
}
