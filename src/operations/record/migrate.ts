// Format version 1 kept a session in several files. This is the only code that knows them.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { field, isRecord, parseJson, records } from '../../core/data';
import type { Deed, StoredAct } from '../../core/record/acts';
import { admit } from '../../core/record/admit';
import type { Entry, ReadingState } from '../../core/record/entries';
import type { PlanStep, Run, TurnEnding } from '../../core/record/model';
import type { Observed } from '../../core/record/observed';
import { shortHash } from '../../core/text/hash';
import { listFolder, readSmallFile } from '../../io/files';
import { listJournals } from '../../io/journal';
import { LOCAL_FOLDER } from '../../io/location';
import { logOf, type Store } from '../../io/record/log';
import { surroundingsOf } from '../../io/record/surroundings';
import { readDecisions } from '../../io/rules/decisions';
import { isOwnLocal } from '../../io/store/local';
import { refuseNewer, stateFile } from '../../io/store/state';

type Stored = Record<string, unknown>;
type OfTurn<T> = T & { readonly turn: number; readonly at?: string };

interface Work {
  readonly turns: readonly {
    readonly number: number;
    readonly at: string;
    readonly request: string;
    readonly directions?: string;
    readonly answers?: string;
    readonly midTurn?: boolean;
    readonly commits?: boolean;
    readonly read?: readonly string[];
    readonly ending: TurnEnding;
    readonly replies: readonly { at: string; passages: readonly { text: string }[] }[];
  }[];
  readonly stints: readonly { branch: string; from: number }[];
  readonly plans: readonly OfTurn<{ source: string; title?: string; file?: string; steps: PlanStep[] }>[];
  readonly runs: readonly OfTurn<Run>[];
  readonly files: readonly OfTurn<{ path: string }>[];
  readonly published: readonly OfTurn<{ text: string }>[];
  readonly summary?: OfTurn<{ text: string }>;
}

const EXCERPT = /,"(?:request|report)":"(?:[^"\\]|\\.)*"/g;

/** Moves what format version 1 stored of sessions into their logs. A kill at any point only makes the next call finish it. */
export function migrate(store: Store, now: Date): void {
  const project = store.id.slice(store.id.lastIndexOf('.') + 1);
  const local = join(store.root, LOCAL_FOLDER);
  const folders = (name: string) =>
    [...new Set([store.store, local])]
      .map((folder) => join(folder, name))
      .filter((path) => fs.existsSync(path) && (!path.startsWith(local) || isOwnLocal(store, path)));
  const [captures = [], works = [], crew = []] = ['captures', 'handovers', 'crew'].map((kind) =>
    folders(join(kind, project)),
  );
  const read = (from: readonly string[], name: string) =>
    from.map((folder) => readStored(join(folder, name))).findLast(Boolean) ?? {};

  const names = new Set([...captures, ...crew].flatMap(listFolder).filter((name) => /^\w+\.json$/.test(name)));
  for (const name of names)
    addSession(store, entriesOf(store, read(captures, name), read(works, name), read(crew, name)));
  for (const folder of folders(join('rules', project))) migrateSaid(store, join(folder, 'said.json'));
  const mark = stateFile(store, 'migrated');
  const journals = mark.path() ? [] : listJournals(store);
  for (const { path } of journals) migrateJournal(store, path);
  if (store.preview) return;
  for (const folder of [...captures, ...works, ...crew]) fs.rmSync(folder, { recursive: true });
  if (journals.length === 0) return;
  for (const folder of [
    ...folders('agents'),
    ...folders('agents').flatMap((at) => listFolder(at).map((name) => join(at, name))),
  ])
    for (const name of listFolder(folder))
      if (name.startsWith('session-')) fs.rmSync(join(folder, name), { recursive: true });
  mark.update({ at: now.toISOString() });
}

/** Each sentence goes into the log of each session in which it was said, and what the user decided on it goes by its id. */
function migrateSaid(store: Store, path: string): void {
  const stored = readStored(path);
  if (!stored) return;
  const decisions = readDecisions(store);
  for (const said of records(stored.said)) {
    const [id, text, retired, written] = ['id', 'text', 'retired', 'acceptedIn'].map((name) => field(said, name));
    if (!id || !text) continue;
    const mentions = records(said.mentions).filter((mention) => (field(mention, 'at') ?? '') > (retired ?? ''));
    for (const mention of mentions) {
      const [at = '', session = ''] = [field(mention, 'at'), field(mention, 'session')];
      const log = logOf(store, session || 'unknown');
      if (!log.entries().some((entry) => entry.type === 'heard' && entry.text === text && entry.at === at))
        log.append({ type: 'heard', at, session: session || 'unknown', text, firm: said.firm === true });
    }
    const awaits = field(said, 'awaits');
    if (retired) decisions.retired[id] = retired;
    if (written) decisions.written[id] = written;
    if (said.offered)
      decisions.offered[id] ??= `${field(mentions.at(-1), 'at') ?? ''} ${awaits ? shortHash(awaits) : ''}`;
  }
  if (store.preview) return;
  stateFile(store, 'reviewDecisions').update(decisions);
  fs.rmSync(path);
}

function readStored(path: string): Stored | undefined {
  const stored = parseJson(readSmallFile(path) ?? '');
  if (!isRecord(stored)) return undefined;
  refuseNewer(path, stored.version, 1);
  return stored;
}

function addSession(store: Store, entries: readonly Entry[]): void {
  const [first] = entries;
  const log = first && 'session' in first ? logOf(store, first.session) : undefined;
  if (!log) return;
  const later = log.entries();
  const isDone = later.some((entry) => entry.type === 'read' && entry.serial === 0 && entry.at === first?.at);
  if (isDone) return;
  if (store.preview) for (const entry of entries) log.append(entry);
  else {
    // A reading that the new release has made already starts again from the old cursor.
    log.rewrite([...entries, ...later.filter(({ type }) => type !== 'read')]);
    log.save();
  }
}

function entriesOf(store: Store, capture: Stored, kept: Stored, presence: Stored): Entry[] {
  const [session, by] = [
    field(capture, 'session') ?? field(presence, 'session'),
    field(capture, 'by') ?? field(presence, 'assistant'),
  ];
  const at = field(capture, 'at') ?? field(presence, 'lastActive');
  if (!session || !by || !at) return [];
  const work = isRecord(kept.work) && Array.isArray(kept.work.turns) ? (kept.work as unknown as Work) : undefined;
  const worktree = field(capture, 'root') ?? field(presence, 'worktree') ?? store.root;
  const branch = field(presence, 'branch') ?? work?.stints.at(-1)?.branch ?? '';
  const source = { session, by, transcript: field(capture, 'transcript'), worktree, branch };
  const acts = (work ? actsOf(work) : []).map((act, index) => ({
    ...act,
    id: shortHash(`${session} ${index}`).slice(-12),
  }));
  const reading: ReadingState = {
    transcript: field(kept, 'transcript'),
    cursor: typeof kept.cursor === 'number' ? { offset: kept.cursor, size: Number(capture.size) || 0 } : undefined,
    waiting: isRecord(kept.waiting) ? (kept.waiting as ReadingState['waiting']) : undefined,
    since: field(kept, 'forgotten'),
    subagent: kept.foreign === true || undefined,
    began: true,
  };
  const read: Entry = {
    type: 'read',
    at: [at, acts.at(-1)?.at ?? at].sort()[1] ?? at,
    ...source,
    serial: 0,
    acts,
    reading,
  };
  if (capture.adopted) return [read];
  const around = surroundingsOf(store, worktree);
  const held = records(capture.held).filter((act) => (field(act, 'at') ?? '') > (field(kept, 'held') ?? ''));
  const events = held.map((act, index): Entry => {
    const id = shortHash(`${session} held ${index}`).slice(-12);
    const moment = act.kind === 'said' ? 'prompt' : 'tool';
    const admitted = admit(act as unknown as Observed, id, {}, around);
    return { type: 'event', at: field(act, 'at') ?? at, ...source, moment, id, acts: admitted };
  });
  const touches = records(presence.changes).flatMap((change) => {
    const [root, path] = [field(change, 'worktree'), field(change, 'path')];
    return root && path && !change.planned ? [{ worktree: root, path }] : [];
  });
  const moment = capture.closed || presence.ended ? 'end' : capture.busy ? 'tool' : 'turn-end';
  return [read, ...events, { type: 'event', at, ...source, moment, id: 'migrated', touches: touches.reverse() }];
}

function actsOf({ turns, stints, plans, runs, files, published, summary }: Work) {
  return turns.flatMap((turn) => {
    const { number, request, directions, answers, midTurn, commits, ending } = turn;
    const of = <T>(pieces: readonly OfTurn<T>[], deed: (piece: T) => Deed) =>
      pieces.filter((piece) => piece.turn === number).map((piece) => ({ ...deed(piece), at: piece.at ?? turn.at }));
    const further = directions?.split(' … ').filter((sentence) => !request.includes(sentence)) ?? [];
    const ids = published.filter((each) => each.turn === number).map(({ text }) => text);
    const deeds: (Deed & { at: string })[] = [
      ...(turn.read ?? []).toReversed().map((file) => ({ kind: 'read', file, at: turn.at }) as const),
      ...turn.replies.map(({ at, passages }) => {
        return { kind: 'replied', text: passages.map(({ text }) => text).join('\n\n'), at } as const;
      }),
      ...of(files, ({ path }) => ({ kind: 'changed', files: [path] })),
      ...of(runs, ({ kind, command, scope, passed, tally, failing, errors }) => {
        return { kind: 'ran', command, runs: [{ kind, command, scope, passed, tally, failing, errors }] };
      }),
      ...of(plans, ({ source, title, file, steps }) => {
        const lines = steps.map(({ text, state }) => `- [${state === 'done' ? 'x' : ' '}] ${text}`);
        if (source !== 'plan') return { kind: 'listed', steps };
        return { kind: 'planned', file, text: [...(title ? [`# ${title}`] : []), ...lines].join('\n') };
      }),
      ...of(summary ? [summary] : [], ({ text }) => ({ kind: 'compacted', text })),
    ];
    deeds.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
    const at = deeds.at(-1)?.at ?? turn.at;
    if (commits || ids.length > 0) deeds.push({ kind: 'ran', command: 'git commit', commits, published: ids, at });
    if (ending !== 'open') deeds.push({ kind: 'ended', ending, at });
    if (request) deeds.unshift({ kind: 'said', text: [request, ...further].join(' '), answers, midTurn, at: turn.at });
    const branch = (stints.findLast(({ from }) => from <= number) ?? stints[0])?.branch;
    return deeds.map((deed) => ({ ...deed, branch }));
  });
}

/** Others hold byte offsets into a journal, so each request and report is overwritten with spaces where it stands. */
function migrateJournal(store: Store, path: string): void {
  const text = fs.readFileSync(path, 'latin1');
  const blanked = text.replace(/^.*"type":"turn".*$/gm, (line) => line.replace(EXCERPT, (it) => ' '.repeat(it.length)));
  const rows = records(Buffer.from(text, 'latin1').toString().split('\n').map(parseJson));
  const quoting = rows.filter(
    (row) =>
      row.type === 'turn' && (field(row, 'request', 'report') ?? (Array.isArray(row.files) && row.files.length > 0)),
  );
  for (const session of new Set(quoting.map((row) => field(row, 'session') ?? ''))) {
    if (logOf(store, session).head.readings > 0) continue;
    const own = rows.filter((row) => row.session === session && row.type === 'turn');
    const acts = own.flatMap((row, index): StoredAct[] => {
      const [request, report] = [field(row, 'request'), field(row, 'report')];
      const deeds: (Deed | '' | false | undefined)[] = [
        request && { kind: 'said', text: request },
        Array.isArray(row.files) && { kind: 'changed', files: row.files.map(String) },
        report && { kind: 'replied', text: report },
        report && { kind: 'ended', ending: 'finished' },
      ];
      const stamp = { at: field(row, 'at'), branch: field(row, 'branch') ?? '' };
      return deeds.flatMap((deed, part) =>
        deed ? [{ ...deed, ...stamp, id: shortHash(`${session} ${index} ${part}`) }] : [],
      );
    });
    const last = own.at(-1);
    const source = { session, by: field(last, 'by') ?? '', worktree: store.root, branch: field(last, 'branch') ?? '' };
    const at = field(last, 'at') ?? '';
    const moment = rows.some((row) => row.session === session && row.type === 'close' && !row.unfinished)
      ? 'end'
      : 'turn-end';
    addSession(store, [
      { type: 'read', at, ...source, serial: 0, acts, reading: {} },
      { type: 'event', at, ...source, moment, id: 'migrated' },
    ]);
  }
  if (store.preview || blanked === text) return;
  fs.writeFileSync(path, blanked, { encoding: 'latin1', flag: 'r+' });
  fs.rmSync(`${path}.sum`, { force: true });
}
