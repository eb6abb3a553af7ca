import { describeAge } from '../../core/freshness/freshness';
import { ago, count, listSome, shorten } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { type Format, paragraphs, titledList } from '../format';
import { describeMetric } from '../metrics/render';
import type { Closed } from './end';
import type { Forgotten } from './forget';
import type { Noted } from './note';
import type { Refreshed, RefreshedFile } from './refresh';
import type { Status, TaskStatus } from './status';
import type { TaskChanged } from './task';

const DONE_SHOWN = 5;
const FILES_SHOWN = 20;

export function renderNoted({ text, file, list, outcome, thread, evidence = [] }: Noted, format: Format): string {
  const where = {
    written: `${list} in ${format.text(file)}`,
    queued: `Queued for ${list}`,
    local: thread ? `Ticked in the plan of ${format.code(thread)}` : "Kept for this session's summary",
  };
  const verdicts = evidence.map(
    ({ claim, verdict, reason }) => `- ${format.text(`"${claim}" is ${verdict}. ${reason}`)}`,
  );
  return [`${where[outcome]}: ${format.text(text)}`, ...verdicts].join('\n');
}

export function renderTaskChanged({ task, text, file, outcome }: TaskChanged, format: Format): string {
  const done = `${text === null ? 'Deleted from' : 'Renamed in'} ${format.text(file)}`;
  return `${done}${outcome === 'queued' ? ', once it can be written' : ''}: ${format.text(text ?? task)}`;
}

export function renderClosed({ file, summary, outcome }: Closed, format: Format): string {
  const name = format.text(file);
  const said = {
    written: `Session closed, and ${name} is up to date.`,
    queued: `Session closed. Its summary is queued for ${name}.`,
    local: `Session closed. Its summary stays out of ${name} on this branch; the next boot has it.`,
    unchanged: `Session closed. Nothing happened in it, so ${name} is unchanged.`,
  };
  return paragraphs(said[outcome], summary !== null && format.text(summary));
}

export function renderForgotten({ root, sessions, thread, text }: Forgotten, format: Format): string {
  const [among, untouched] = [count(sessions.length, 'session'), "The assistants' own transcripts are untouched."];
  if (thread) return `Forgot thread ${format.code(thread)}, in ${among}. ${untouched}`;
  if (!text)
    return sessions.length > 0 ? `Forgot what was captured of ${among}. ${untouched}` : 'Nothing had been captured.';
  const { files, stands, inPaths } = text;
  const links = stands.map(({ path, line }) => format.link(line ? `${path}:${line}` : path, onDisk(root, path), line));
  return paragraphs(
    (sessions.length + files > 0
      ? `Took each sentence with that text out of ${among}${files > 0 ? ` and ${count(files, 'other file')} of state` : ''}.`
      : 'Nothing that was captured holds that text.') + ` It will not be stored again. ${untouched}`,
    titledList(format, 'It still stands in these files of yours, where an assistant can read it', [
      ...links.slice(0, FILES_SHOWN),
      ...(links.length > FILES_SHOWN ? [`and ${links.length - FILES_SHOWN} more`] : []),
    ]),
    inPaths && 'It is also in the path of a folder or a transcript, which the record keeps to find them.',
  );
}

export function renderStatus(
  { now, root, tasks, files, health, losses, queued, work, paused }: Status,
  format: Format,
): string {
  if (files.length === 0 && queued === 0 && !work && !paused)
    return `This project has no handshake yet. Run ${format.code('handshake boot')} to create one.`;
  const line = ({ text, list }: TaskStatus) =>
    `${format.text(text)}${list === 'blocked' || list === 'next' ? ` (${list})` : ''}`;
  const earlier = tasks.done.length - DONE_SHOWN;
  const ages = files.map(({ path, updated, commits, rotted, stale, level, problems }) => {
    const age =
      updated === null ? 'missing' : `updated ${describeAge(new Date(updated), new Date(now), commits, rotted)}`;
    const faults = problems.map((problem) => ` ${format.text(problem)}`).join('');
    return `${format.link(path, onDisk(root, path))}: ${age}; ${stale ? `stale (${level})` : 'fresh'}.${faults}`;
  });
  return paragraphs(
    paused && `Paused: nothing is captured or told until ${format.code('handshake unpause')}.`,
    work &&
      titledList(
        format,
        'Work in hand',
        workLines(work, now).map((text) => format.text(text)),
      ),
    titledList(format, 'Active', tasks.active.map(line)) ?? (!work && 'No active task.'),
    titledList(format, 'Deferred', tasks.deferred.map(line)),
    titledList(format, 'Done', [
      ...tasks.done.slice(-DONE_SHOWN).reverse().map(line),
      ...(earlier > 0 ? [`and ${earlier} earlier`] : []),
    ]),
    titledList(format, 'Files', ages),
    queued > 0 && `${count(queued, 'change waits', 'changes wait')} in the journal.`,
    titledList(
      format,
      `Health ${health} of 100`,
      losses.map(({ points, cause }) => `${count(points, 'point')} off: ${format.text(cause)}`),
    ) ?? format.heading(`Health ${health} of 100`),
  );
}

function workLines(
  { thread, state, goal, by, at, steps, failing, isOutdated, questions }: NonNullable<Status['work']>,
  now: string,
): string[] {
  return [
    `${thread}${goal ? ` "${shorten(goal, 160)}"` : ''} (${state}; ${by}, ${ago(Date.parse(now) - Date.parse(at))})`,
    ...(steps.length > 0 ? [`Open steps: ${listSome(steps, 4, '; ')}`] : []),
    ...(failing.length > 0
      ? [`${isOutdated ? 'Failed before later changes' : 'Failing'}: ${listSome(failing, 4, '; ')}`]
      : []),
    ...questions.map((text) => `Waits for you: ${text}`),
  ];
}

export function renderRefreshed({ now, files, metrics }: Refreshed, format: Format): string {
  return paragraphs(
    ...files.map((file) => format.text(describeRefresh(file))),
    titledList(
      format,
      'Metrics',
      metrics.map((metric) => format.text(describeMetric(metric, new Date(now)))),
    ),
  );
}

export function describeRefresh({ path, outcome, renewed, commits, rotted }: RefreshedFile): string {
  const said = {
    written: `Refreshed ${path}.`,
    queued: `The refresh of ${path} is queued.`,
    local: `Refreshed ${path} in local state; on this branch the file stays as it is, and boot has the new values.`,
    unchanged: `Nothing is new, so ${path} is unchanged${renewed ? ' and counts as fresh' : ''}.`,
  };
  return [
    said[outcome],
    !renewed && commits > 0 && `It keeps its age, with ${count(commits, 'commit')} since its last update.`,
    rotted > 0 && `It has ${count(rotted, 'false claim')}: run \`handshake check\`.`,
  ]
    .filter(Boolean)
    .join(' ');
}
