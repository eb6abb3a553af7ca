import type { Evidence, Stumble } from '../../core/memory/lesson-evidence';
import { type Experience, type Lesson, lessonsOf, type Successes, withSuccess } from '../../core/memory/lessons';
import { shortHash } from '../../core/text/hash';
import type { Location } from '../location';
import type { Store } from '../record/log';
import { viewFile } from '../record/views';
import { mappingAt, stateFile } from '../store/state';

export const LESSON_VIEW = 'lessons';

/** Each bound keeps the newest, so that a turn's end costs the same however long the history grows. */
const MOST = { forms: 2000, unanswered: 1500, stumbles: 4000, lessons: 400, ahead: 20 };

type FileName = 'worked' | 'stumbles' | 'all' | 'ahead';
export type LessonDecision = 'pinned' | 'dropped';

/** `ahead` is the few that a start or a prompt may tell. */
export function storedLessons(store: Store, which: 'all' | 'ahead'): readonly Lesson[] {
  const { lessons } = fileOf(store, which).read();
  return Array.isArray(lessons) ? (lessons as Lesson[]) : [];
}

/** False when one of the view's files has been lost or damaged, so that it must be built anew. */
export function areLessonsWhole(store: Store): boolean {
  const files = (['worked', 'stumbles', 'all', 'ahead'] as const).map((name) => fileOf(store, name));
  return files.every((file) => 'version' in file.read());
}

/** What the user has decided, by the lesson's id. It is kept outside the view, which may be rebuilt. */
export function lessonDecisions(location: Location): Readonly<Record<string, unknown>> {
  return mappingAt(stateFile(location, 'lessonDecisions').read(), 'lessons');
}

export async function decideLesson(location: Location, id: string, decision: LessonDecision): Promise<void> {
  await stateFile(location, 'lessonDecisions').change((stored) => {
    stored.lessons = { ...mappingAt(stored, 'lessons'), [id]: decision };
  });
}

/** One batch of changes to the view. The failures are read, and the lessons worked out, only if it bears on them. */
export class LessonFiles {
  private readonly worked: Map<string, Successes>;
  /** Of each session's failures, as they were last stored. */
  private readonly digests: Record<string, unknown>;
  /** The forms on which a lesson's retirement depends. */
  private watched: Set<unknown>;
  private stumbles: Record<string, readonly Stumble[]> | undefined;
  private isChanged = false;

  constructor(private readonly store: Store) {
    const stored = fileOf(store, 'worked').read();
    this.worked = new Map(Object.entries(mappingAt(stored, 'forms')) as [string, Successes][]);
    this.digests = mappingAt(stored, 'digests');
    this.watched = new Set(Array.isArray(stored.watched) ? stored.watched : []);
    if (!('version' in stored)) this.load();
  }

  /** Takes the place of what was known of this session, from the evidence's time on. */
  put(key: string, { from, stumbles, worked }: Evidence): void {
    const session = `s${key.slice(-10)}`;
    const own = from ? [] : [...this.worked.keys()].filter((form) => this.worked.get(form)?.[session]);
    for (const form of new Set([...own, ...worked.keys()])) {
      const before = this.worked.get(form);
      const after = withSuccess(before, session, worked.get(form));
      if (before?.[session] === after[session]) continue;
      if (Object.keys(after).length > 0) this.worked.set(form, after);
      else this.worked.delete(form);
      this.isChanged = true;
      if (this.watched.has(form)) this.load();
    }
    const digest = stumbles.length > 0 ? shortHash(JSON.stringify(stumbles)).slice(-8) : undefined;
    if (digest === this.digests[session] || (from && !digest)) return;
    const stored = this.load();
    stored[session] = [...(stored[session] ?? []).filter(({ at }) => at < from), ...stumbles];
    this.digests[session] = digest;
  }

  save(): void {
    if (this.store.preview || !(this.isChanged || this.stumbles)) return;
    const stumbles = this.stumbles && bounded(this.stumbles);
    if (stumbles) {
      const lessons = lessonsOf({ stumbles, worked: Object.fromEntries(this.worked) });
      const recurring = lessons.filter(({ times, retired }) => times > 1 && !retired);
      const topical = lessons.filter(({ times, retired, topic }) => times === 1 && !retired && topic);
      const remedies = Object.values(stumbles).flatMap((list) => list.flatMap(({ remedy }) => remedy ?? []));
      this.watched = new Set(remedies.flatMap(({ form, step }) => (step ? [form, step] : [form])));
      this.write('stumbles', { stumbles });
      this.write('all', { lessons: lessons.slice(0, MOST.lessons) });
      this.write('ahead', { lessons: [recurring, topical].flatMap((some) => some.slice(0, MOST.ahead)) });
    }
    const latest = (successes: Successes) => Object.values(successes)[0] ?? '';
    const forms = [...this.worked]
      .sort(([, a], [, b]) => Number(latest(a) < latest(b)) - Number(latest(a) > latest(b)))
      .filter(([form], index) => index < MOST.forms || this.watched.has(form));
    const digests = Object.entries(this.digests).filter(([session]) => !stumbles || session in stumbles);
    // Written last: after a kill, the same sessions come again and are seen to have changed.
    this.write('worked', {
      forms: Object.fromEntries(forms),
      digests: Object.fromEntries(digests),
      watched: [...this.watched],
    });
  }

  private load(): Record<string, readonly Stumble[]> {
    return (this.stumbles ??= mappingAt(fileOf(this.store, 'stumbles').read(), 'stumbles') as Experience['stumbles']);
  }

  private write(name: FileName, fields: object): void {
    fileOf(this.store, name).write(JSON.stringify({ version: 1, ...fields }));
  }
}

/** The oldest go first: failures that no remedy answers, and then those of a lesson that has newer evidence. */
function bounded(stumbles: Experience['stumbles']): Experience['stumbles'] {
  const all = Object.values(stumbles)
    .flat()
    .sort((a, b) => Number(a.at < b.at) - Number(a.at > b.at));
  const answered = new Set(all.flatMap(({ remedy }) => remedy?.key ?? []));
  const unmet = new Set(answered);
  const latest = new Set(all.filter(({ remedy }) => remedy && unmet.delete(remedy.key)));
  const isAnswered = ({ keys }: Stumble) => keys.some((key) => answered.has(key));
  const kept = new Set([
    ...[...latest].slice(0, MOST.stumbles / 2),
    ...all.filter((each) => !latest.has(each) && isAnswered(each)).slice(0, MOST.stumbles / 2),
    ...all.filter((each) => !isAnswered(each)).slice(0, MOST.unanswered),
  ]);
  const lists = Object.entries(stumbles).map(
    ([session, list]) => [session, list.filter((each) => kept.has(each))] as const,
  );
  return Object.fromEntries(lists.filter(([, list]) => list.length > 0));
}

function fileOf(store: Store, name: FileName) {
  return viewFile(store, LESSON_VIEW, `${name}.json`);
}
