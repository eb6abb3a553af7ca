import { basename, dirname, join } from 'node:path';
import { type Entry, openDecisions, type Priorities, priorities, tasksIn } from '../../core/brief/agenda';
import { notesOf, overnightLines } from '../../core/brief/overnight';
import { explain } from '../../core/errors';
import { type Health, judgeHealth } from '../../core/freshness/health';
import { describeChange, type Metric } from '../../core/metrics/metrics';
import { writeHandshake } from '../../core/project/template';
import { toInline } from '../../core/text/inline';
import { redact } from '../../core/text/secrets';
import { dayOf } from '../../core/text/words';
import { listFolder, relativePath, replaceFile, resolveInside } from '../../io/files';
import { onDisk } from '../../io/private';
import { crewFiles, hasHandshake, type Loaded, type Project, structureError, tryLoadDocument } from '../../io/project';
import { stateFile } from '../../io/store/state';
import { markdownFormat } from '../format';
import { fileStatuses } from '../freshness/statuses';
import { readMetrics } from '../metrics/metrics';
import { describeMetric } from '../metrics/render';
import type { Context } from '../operation';
import { BRIEF_NAME, localBrief, rootBrief } from '../project/generated-files';
import { projectOf } from '../project/open';
import { type Bookmark, markRead, newsOf } from './activity';
import { alertsOf, some } from './alerts';
import type { Brief } from './render';
import { BRIEF_PARTS, type BriefPart, partLines } from './render';
import { withWork } from './work';

/** How much of each journal's end is read. A close must not slow down as an unread journal grows. */
const JOURNAL_BYTES = { asked: 16 * 1024 * 1024, automatic: 128 * 1024 };
const SHOWN = { decisions: 5, metrics: 6 };

/** Builds the brief for somebody who reads it now, so that the next one starts here. */
export async function brief({ peek = false }: { peek?: boolean }, context: Context): Promise<Brief> {
  const project = await projectOf(context, peek);
  const { built, bookmark, first } = await build(project, !peek, JOURNAL_BYTES.asked);
  const shown = await withWork(built, first, project, context);
  if (peek) return shown;
  if (project.config.root?.brief && rootBrief(project) === 'foreign')
    context.warn(
      `Handshake did not write ${BRIEF_NAME}, so it is left as it is.\nDelete or rename it to have the brief there.`,
    );
  try {
    const path = store(project, built);
    markRead(project, bookmark);
    return { ...shown, path };
  } catch (error) {
    context.warn(`The brief was not saved. ${explain(error).message}`);
    return shown;
  }
}

/** Writes the brief for whoever reads it later, and gives its path. Commands and URLs run only when `live`. */
export async function rebuildBrief(project: Project, live: boolean): Promise<string> {
  return store(project, (await build(project, live, JOURNAL_BYTES.automatic)).built);
}

async function build(
  project: Project,
  live: boolean,
  bytes: number,
): Promise<{ built: Brief; bookmark: Bookmark; first: Priorities }> {
  const [files, metrics] = await Promise.all([fileStatuses(project), readMetrics(project, live)]);
  const updated = files.find(({ path }) => path === project.file)?.updated ?? undefined;
  const { activity, since, from, bookmark } = await newsOf(project, bytes, updated);
  const crew = crewFiles(project).flatMap((path) => tryLoadDocument(project, path).loaded ?? []);
  const queueName = listFolder(project.root).find((name) => /^task[_-]queue\.md$/i.test(name));
  const queue = queueName === undefined ? {} : tryLoadDocument(project, queueName);
  const decisions = openDecisions(crew, queue.loaded);
  const health = judgeHealth(files);
  const now = project.environment.now();

  const first = hasHandshake(project)
    ? priorities(crew, notesOf(activity.journals, 'next'), decisions)
    : { noted: { text: 'Run `handshake boot`, because this project has no handshake yet' } };
  const parts: Record<BriefPart, readonly Entry[]> = {
    overnight: overnightLines(activity).map((text) => ({ text })),
    status: [
      healthEntry(health),
      ...taskEntry(crew),
      ...some(
        metrics.map((it) => metricEntry(it, since, now)),
        SHOWN.metrics,
        'metric',
      ),
    ],
    decisions: some(decisions, SHOWN.decisions, 'decision'),
    today: [first.repair ?? first.noted ?? first.parked ?? []].flat(),
    alerts: [
      ...(await alertsOf(project, { files, crew, metrics })),
      ...(queue.error ? [{ text: queue.error.problem }] : []),
    ],
  };
  for (const part of Object.keys(BRIEF_PARTS) as BriefPart[])
    parts[part] = parts[part].map((entry) => ({ ...entry, text: redact(entry.text) }));
  const head = { root: project.root, project: basename(project.root), now: now.toISOString(), since: since ?? null };
  return { built: { ...head, from, health: health.score, path: null, ...parts }, bookmark, first };
}

function healthEntry({ score, losses }: Health): Entry {
  const causes = losses.map(({ points, cause }) => `${points} off because ${cause}`);
  return { text: `Health ${score} of 100${causes.length > 0 ? `: ${causes.join('; ')}` : ''}` };
}

function taskEntry(crew: readonly Loaded[]): Entry[] {
  const labels = { inflight: 'in flight', blocked: 'blocked', next: 'next', parked: 'parked' } as const;
  const totals = (Object.keys(labels) as (keyof typeof labels)[]).flatMap((list) => {
    const { length } = tasksIn(crew, list);
    return length > 0 ? [`${length} ${labels[list]}`] : [];
  });
  return totals.length > 0 ? [{ text: `Tasks: ${totals.join(', ')}` }] : [];
}

function metricEntry(metric: Metric, since: string | undefined, now: Date): Entry {
  const change = describeChange(metric, since);
  return { text: describeMetric(metric, now) + (change ? ` (${change})` : '') };
}

function store(project: Project, built: Brief): string {
  const inRoot = rootBrief(project) === 'ours' || (project.config.root?.brief && rootBrief(project) === undefined);
  const path = inRoot ? BRIEF_NAME : localBrief(project);
  const { loaded } = tryLoadDocument(project, path);
  const fault = loaded && structureError(path, loaded.document);
  if (fault?.code === 'newer-format') throw fault;
  const text = briefFile(project, built, path);
  if (inRoot) replaceFile(resolveInside(project.root, path), text);
  else stateFile(project, 'brief').write(text);
  return path;
}

/** The brief in the universal shape, with its five parts as subsections. */
function briefFile(project: Project, built: Brief, path: string): string {
  const format = markdownFormat(
    (target, line) => relativePath(dirname(join(project.root, path)), target) + (line ? `#L${line}` : ''),
  );
  const part = (name: BriefPart) => [
    `### ${BRIEF_PARTS[name].title}`,
    '',
    ...partLines(built, name, format).map((line) => `- ${line}`),
    '',
  ];
  const span = `${built.since === null ? '' : 'you last read it, on '}${dayOf(new Date(built.from))}`;
  return writeHandshake({
    type: 'captain',
    title: `Captain's brief: ${toInline(built.project)}`,
    updated: new Date(built.now),
    fields: { generated: true },
    sections: {
      identity: [`Handshake rebuilds this file, so edits to it are lost. It covers the time since ${span}.`],
      state: [...part('status'), ...part('alerts')],
      tools: [
        '- `handshake brief` builds it now, and counts it as read. It also shows the threads, which this file leaves out.',
      ],
      rules: part('decisions'),
      context: [...part('overnight'), ...part('today')],
      crew: crewFiles(project).map((file) => `- ${format.link(file, onDisk(project.root, file))}`),
    },
  });
}
