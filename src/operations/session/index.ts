import { HandshakeError } from '../../core/errors';
import { NOTE_KINDS } from '../../core/journal/records';
import { readTypedForget, readTypedNote } from '../../core/session/typed-note';
import { count } from '../../core/text/words';
import { paragraphs } from '../format';
import { defineOperation, type Operation, SESSION_PARAM } from '../operation';
import { renderClosed, renderForgotten, renderNoted, renderRefreshed, renderStatus, renderTaskChanged } from './render';

const AS_PARAM = {
  type: 'string',
  value: 'NAME',
  description: "A further crew member's handshake, NAME_HANDSHAKE.md.",
} as const;

const boot = defineOperation({
  name: 'boot',
  summary: 'Print the context for a new session, and create the handshake if there is none.',
  params: {
    session: { ...SESSION_PARAM, description: 'An id for the session. Default: a new one.' },
    as: AS_PARAM,
    budget: { type: 'number', value: 'TOKENS', description: 'The most to print. Default: 1500, plus the handover.' },
    peek: { type: 'boolean', description: 'Change nothing.' },
  },
  effect: 'write',
  chat: [
    {
      command: 'handshake',
      description: 'Boot, and show the context that this session starts from',
      title: 'Boot Session: Show What an Assistant Is Told',
      input: (text) => ({ as: text || undefined }),
    },
  ],
  tool: {
    name: 'boot',
    description:
      "Get the project's handshake: rules, open tasks, git state. Call it once, only if you have not been given it.",
    params: ['budget'],
  },
  run: async (input, context) => (await import('./boot')).boot(input, context),
  render: ({ context }, format) => format.block(context, 'markdown'),
});

const note = defineOperation({
  name: 'note',
  summary: 'Record one event in the journal and the handshake.',
  params: {
    kind: { type: 'string', positional: true, required: true, choices: NOTE_KINDS, description: 'What it is.' },
    text: {
      type: 'string',
      positional: true,
      rest: true,
      required: true,
      description: 'One line. For done: the task, or a part that fits only one.',
    },
    session: SESSION_PARAM,
  },
  effect: 'write',
  chat: [
    {
      command: 'note',
      description: 'Record a task, or start with decision, question, blocked, next, critical or event',
      title: 'Add Note…',
      prompt: 'A task; or start with decision:, question:, blocked:, next:, critical: or event:',
      input: readTypedNote,
    },
    {
      command: 'done',
      description: 'Finish a task',
      title: 'Finish Task…',
      prompt: 'The task that is done',
      input: (text) => ({ kind: 'done', text }),
    },
    {
      command: 'park',
      description: 'Put a task or topic in the parking lot',
      title: 'Park Task…',
      prompt: 'The task or topic to park',
      input: (text) => ({ kind: 'park', text }),
    },
  ],
  tool: {
    name: 'note',
    description:
      'Record a task, decision or blocker in the handshake, for the next session. Use done only for work that you saw finished or the user confirmed; park defers a task.',
    params: ['kind', 'text'],
  },
  run: async (input, context) => (await import('./note')).note(input, context),
  render: renderNoted,
});

const TASK_PARAM = {
  type: 'string',
  positional: true,
  required: true,
  description: 'The task, or a part that fits only one.',
} as const;

const renameTask = defineOperation({
  name: 'task rename',
  summary: 'Give a task other words. It keeps its place and its state.',
  params: {
    task: TASK_PARAM,
    text: { type: 'string', positional: true, rest: true, required: true, description: 'Its new text.' },
    session: SESSION_PARAM,
    as: AS_PARAM,
  },
  effect: 'write',
  chat: [
    {
      command: 'task',
      description: 'Change a task: rename OLD -> NEW, or delete TASK',
      input: () => ({}),
      redirect(typed) {
        const [, verb = '', rest = ''] = /^(rename|delete)\s+([^]+)/i.exec(typed) ?? [];
        const bare = (text: string) => text.replace(/^(["'])(.*)\1$/s, '$2');
        if (verb.toLowerCase() === 'delete') return { name: 'task delete', input: { task: bare(rest) } };
        const [, task, text] = /^(.+?)\s+(?:->|=>|→)\s+(.+)$/s.exec(rest) ?? /^(".+?"|'.+?')\s+(.+)$/s.exec(rest) ?? [];
        if (task && text) return { name: 'task rename', input: { task: bare(task), text: bare(text) } };
        const remedy = 'Type `/task rename OLD -> NEW` or `/task delete TASK`.';
        throw new HandshakeError('usage', { problem: 'Say which task, and what becomes of it.', remedy });
      },
    },
  ],
  run: async (input, context) => (await import('./task')).changeTask(input, context),
  render: renderTaskChanged,
});

const deleteTask = defineOperation({
  name: 'task delete',
  summary: 'Take a task out of the handshake, without calling it finished.',
  params: { task: { ...TASK_PARAM, rest: true }, session: SESSION_PARAM, as: AS_PARAM },
  effect: 'write',
  run: async (input, context) => (await import('./task')).changeTask(input, context),
  render: renderTaskChanged,
});

const close = defineOperation({
  name: 'close',
  summary: 'End a session: write Current State, the summary and the continuation note.',
  params: {
    session: SESSION_PARAM,
    summary: {
      type: 'string',
      value: 'TEXT',
      description: 'At most three sentences. Default: made from the notes and commits.',
    },
  },
  effect: 'write',
  chat: [
    {
      command: 'close',
      description: 'Close this session and update the handshake',
      title: 'Close Session and Write Its Summary',
      input: (text) => ({ summary: text || undefined }),
    },
  ],
  tool: {
    name: 'close',
    description: 'End the session and leave a summary. Call it only when the user says the work is over.',
    params: ['summary'],
  },
  run: async (input, context) => (await import('./close')).close(input, context),
  render: renderClosed,
});

const status = defineOperation({
  name: 'status',
  summary: 'Show active, deferred and finished tasks, staleness and health.',
  params: { session: SESSION_PARAM, as: AS_PARAM },
  effect: 'read',
  chat: [
    {
      command: 'status',
      description: 'Show tasks, staleness and health',
      title: 'Show Status of Tasks and Files',
      input: () => ({}),
    },
  ],
  tool: {
    name: 'status',
    description: 'List active, deferred and finished tasks, and how fresh the handshake is.',
    params: [],
  },
  run: async (input, context) => (await import('./status')).status(input, context),
  render: renderStatus,
});

const forget = defineOperation({
  name: 'forget',
  summary: 'Delete what was captured: a session, a thread, a text, or all. The handshake and your rules stay.',
  params: {
    session: { ...SESSION_PARAM, description: 'One session.' },
    thread: { type: 'string', value: 'ID', description: 'One thread, in all its sessions.' },
    text: {
      type: 'string',
      value: 'TEXT',
      description: 'Each sentence that holds this name or phrase, now and later.',
    },
    all: { type: 'boolean', description: "All of this project's sessions." },
  },
  effect: 'write',
  chat: [
    {
      command: 'forget',
      description: 'Delete a thread by its id, or each captured sentence that holds a name',
      title: 'Forget a Name or a Thread…',
      prompt: "A name or a phrase, or a thread's id. This cannot be undone",
      input: readTypedForget,
    },
  ],
  run: async (input, context) => (await import('./forget')).forget(input, context),
  render: renderForgotten,
});

const create = defineOperation({
  name: 'new',
  summary: 'Create a crew, customer or Convention file, filled in from the project.',
  params: {
    type: {
      type: 'string',
      positional: true,
      required: true,
      choices: ['crew', 'customer', 'convention'],
      description: 'The kind of file.',
    },
    name: {
      type: 'string',
      positional: true,
      description: 'The crew member or the customer; for a Convention Instance, its path.',
    },
    role: {
      type: 'string',
      choices: ['private', 'work', 'organization', 'agent'],
      description: "The party's role in a Convention Instance.",
    },
    id: { type: 'string', description: "The party's identifier in a Convention Instance." },
    represents: { type: 'string', value: 'PARTY', description: 'Whom an agent acts for, in a Convention Instance.' },
  },
  effect: 'write',
  palette: 'New File: Crew, Customer or Convention…',
  async run(input, context) {
    switch (input.type) {
      case 'crew':
        return (await import('../project/new')).newCrew(input, context);
      case 'customer':
        return (await import('../customer/new')).newCustomer(input, context);
      case 'convention':
        return (await import('../convention/new')).newConvention(input, context);
    }
  },
  render: ({ path, notes }, format) =>
    paragraphs(`Created ${format.link(path, path)}`, ...notes.map((line) => format.text(line))),
});

const installDriver = defineOperation({
  name: 'merge-driver install',
  summary: 'Let git merge handshakes by item in this clone.',
  params: {},
  effect: 'write',
  palette: 'Install Merge Driver: Let Git Merge Handshakes by Item',
  run: async (_input, context) => (await import('../project/merge-driver')).setMergeDriver(true, context),
  render: () => 'Git now merges handshakes by item in this clone.',
});

const removeDriver = defineOperation({
  name: 'merge-driver remove',
  summary: "Go back to git's own merge for handshakes.",
  params: {},
  effect: 'write',
  run: async (_input, context) => (await import('../project/merge-driver')).setMergeDriver(false, context),
  render: () => 'Git now merges handshakes as plain text in this clone.',
});

const version = (description: string) => ({ type: 'string', positional: true, required: true, description }) as const;

const runDriver = defineOperation({
  name: 'merge-driver run',
  summary: 'Merge three versions of a handshake by item; this is what git calls.',
  params: {
    base: version('The common ancestor.'),
    ours: version('Our version, which takes the result.'),
    theirs: version('Their version.'),
  },
  effect: 'write',
  run: async (input, context) => (await import('../project/merge-driver')).runMergeDriver(input, context),
  render: ({ unresolved }) =>
    unresolved > 0 ? `Both sides changed the same text in ${count(unresolved, 'place')}.` : '',
  exitCode: ({ unresolved }) => (unresolved > 0 ? 1 : 0),
});

const refresh = defineOperation({
  name: 'refresh',
  summary: 'Read the metrics now, update Current State, and count the handshake as fresh.',
  params: {},
  effect: 'write',
  palette: 'Refresh the Date and Metrics',
  run: async (_, context) => (await import('./refresh')).refresh(context),
  render: renderRefreshed,
});

export const SESSION_OPERATIONS: readonly Operation[] = [
  boot,
  note,
  renameTask,
  deleteTask,
  close,
  status,
  forget,
  refresh,
  create,
  installDriver,
  removeDriver,
  runDriver,
];
