import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isRecord } from '../../core/data';
import { generatedLines } from '../../core/document/lists';
import { readStamp } from '../../core/document/stamp';
import { explain } from '../../core/errors';
import {
  approvalFor,
  loopbackUrl,
  type Metric,
  type MetricEntry,
  metricInLines,
  type Reading,
  withReading,
} from '../../core/metrics/metrics';
import { tidy, valueIn } from '../../core/metrics/value';
import { STATE_BLOCK } from '../../core/project/changes';
import { readTextFile, resolveInside } from '../../io/files';
import { isDenied } from '../../io/location';
import { countFiles, fetchBody, type Probed, runCommand } from '../../io/probes';
import { type Project, tryLoadDocument } from '../../io/project';
import { mappingAt, stateFile } from '../../io/store/state';
import { approvals } from './trust';

const SECONDS = { usual: 10, most: 300 };
/** Set for a metric's command, so that one which calls Handshake does not start itself again. */
const NESTED = 'HANDSHAKE_IN_METRIC';

/** Reads the config's metrics side by side. Unless `live`, commands and URLs keep their last values. */
export async function readMetrics(project: Project, live: boolean): Promise<Metric[]> {
  const entries = Object.entries(project.config.metrics ?? {});
  if (entries.length === 0) return [];
  const { environment } = project;
  const mayCall = live && environment.trusted && !environment.variables[NESTED];
  const waiting = new Set(approvals(project).flatMap(({ name, trusted }) => (trusted ? [] : [name])));
  const readings = await Promise.all(
    entries.map(async ([name, entry]) => {
      if ((entry.run ?? entry.url) !== undefined && !mayCall) return undefined;
      return waiting.has(name) ? { cause: 'it waits for `handshake trust`' } : read(project, entry);
    }),
  );

  const stored = mappingAt(stateFile(project, 'metrics').read(), 'metrics');
  const metrics = entries.map(([name], index) => {
    const last = lastKnown(project, name, stored);
    const reading = readings[index];
    return reading ? withReading(last, reading, environment.now()) : last;
  });
  if (!project.preview) save(project, metrics);
  return metrics;
}

/** Where the project is read-only, a close still has to reach the journal. */
function save(project: Project, metrics: readonly Metric[]): void {
  try {
    stateFile(project, 'metrics').update({ metrics: Object.fromEntries(metrics.map((it) => [it.name, it])) });
  } catch (error) {
    if (!isDenied(error)) throw error;
  }
}

function lastKnown(project: Project, name: string, stored: Record<string, unknown>): Metric {
  const own = mappingAt(stored, name);
  const isChange = (change: unknown) =>
    isRecord(change) && typeof change.at === 'string' && typeof change.value === 'string';
  if (Array.isArray(own.history) && own.history.every(isChange)) {
    const text = (value: unknown) => (typeof value === 'string' ? value : null);
    return {
      ...own,
      name,
      value: text(own.value),
      at: text(own.at),
      cause: text(own.cause),
      history: own.history as Metric['history'],
    };
  }
  const document = tryLoadDocument(project, project.file).loaded?.document;
  const date = document && readStamp(document)?.reading;
  const lines = document ? generatedLines(document, STATE_BLOCK) : [];
  return metricInLines(name, lines, date?.kind === 'date' ? date.time.toISOString() : null);
}

async function read(project: Project, entry: MetricEntry): Promise<Reading> {
  const probed = await probe(project, entry).catch((error: unknown) => ({ cause: explain(error).problem }));
  if ('output' in probed) return valueIn(probed.output, entry.count === undefined ? entry.path : undefined, entry.file);
  // The cause goes into a shared file, where this machine's folders mean nothing.
  return { cause: tidy(probed.cause.replaceAll(project.root, '.').replace(/\.$/, '')) };
}

async function probe(project: Project, entry: MetricEntry): Promise<Probed> {
  const seconds = Math.min(entry.timeout ?? SECONDS.usual, SECONDS.most);
  const { root, environment } = project;
  const locate = (path: string) =>
    approvalFor(entry) === undefined
      ? resolveInside(root, path)
      : resolve(root, path.replace(/^~(?=\/|$)/, environment.variables.HOME ?? homedir()));
  if (entry.run !== undefined)
    return runCommand(entry.run, { cwd: root, variables: { ...environment.variables, [NESTED]: '1' }, seconds });
  if (entry.url !== undefined) {
    const url = loopbackUrl(entry.url);
    return url ? fetchBody(url, seconds) : { cause: 'only a loopback URL, such as http://127.0.0.1:9191, is called' };
  }
  if (entry.file !== undefined) {
    const text = readTextFile(locate(entry.file.replaceAll('\\', '/')), entry.file)?.text;
    return text === undefined ? { cause: `${entry.file} does not exist` } : { output: text };
  }
  const { default: picomatch } = await import('picomatch');
  // A backslash between names is a Windows separator; before a bracket it is an escape.
  const pattern = (entry.count ?? '').replace(/\\(?![[\](){}])/g, '/');
  const scanned = picomatch.scan(pattern, { unescape: true });
  const { base, glob } = scanned.isGlob ? scanned : plainPattern(scanned.base);
  const depth = glob.includes('**') ? Infinity : glob.split('/').length;
  return countFiles(locate(base), { matches: picomatch(glob), depth, seconds });
}

/** Without a wildcard, a name with an extension means that file, and any other the files in that folder. */
function plainPattern(path: string): { base: string; glob: string } {
  const [, base = '', name] = /^(.*\/)?([^/]+\.\w+)$/.exec(path) ?? [];
  return name === undefined ? { base: path, glob: '*' } : { base, glob: name };
}
