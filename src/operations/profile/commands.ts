import { HandshakeError } from '../../core/errors';
import { answeredStyle, closingWords, questions, readAnswer } from '../../core/profile/calibration';
import { change, differs, reset, without } from '../../core/profile/changes';
import { type Dimension, type Phrase, pickName, type Style } from '../../core/profile/dimensions';
import { styleOf } from '../../core/profile/directives';
import {
  describeAdjustment,
  describeChange,
  describeEdit,
  describeSaid,
  explainStyle,
  type Translate,
} from '../../core/profile/explain';
import type { Heard } from '../../core/profile/hearing';
import { standingChanges } from '../../core/profile/learning';
import { type Book, type Change, type Edit, NO_SESSION, sessionOf } from '../../core/profile/ledger';
import { meanings } from '../../core/profile/meanings';
import { expected, type Profile, readSetting, SETTINGS } from '../../core/profile/profile';
import { clausesOf } from '../../core/profile/speech';
import { undo, undoables } from '../../core/profile/undo';
import { flatten, shorten } from '../../core/text/words';
import { readJournal } from '../../io/journal';
import { profilePath, updateBook } from '../../io/profile';
import { openProject } from '../../io/project';
import type { Context } from '../operation';
import { checkSessionId } from '../project/session-id';
import { translator } from './language';
import { sessionStyle } from './style';
import { hearPrompt } from './turn';

/** `messages` are plain sentences in the user's language. */
export interface Told {
  readonly messages: readonly string[];
}

export interface Changed extends Told, Pick<Shown, 'profile'> {
  readonly changes: readonly Pick<Edit, 'setting' | 'from' | 'to'>[];
}

export interface Shown {
  readonly profile: Style & Pick<Profile, 'special'>;
  readonly directives: Profile['directives'];
  readonly phrases: Profile['phrases'];
  readonly path: string;
  readonly byHand: readonly Dimension[];
  /** What phrases have changed for the session. */
  readonly session: Partial<Style>;
  /** Exactly what a model is told. */
  readonly sent: readonly string[];
  readonly labels: Readonly<Record<'title' | 'byHand' | 'session' | 'phrases' | 'sent', string>>;
  /** Each value in everyday words. */
  readonly meanings: ReturnType<typeof meanings>;
}

const LONGEST = { special: 2000, phrase: 80 };

export async function show(input: { session?: string }, context: Context): Promise<Shown> {
  const id = await sessionMeant(input.session, context);
  const book = await updateBook(context, (opened) => opened);
  const t = translator(context);
  const { directives, phrases, ...profile } = book.profile;
  return {
    profile,
    directives,
    phrases,
    path: profilePath(context.home),
    byHand: [...book.byHand],
    session: sessionOf(book.ledger, id, context.now()).overrides,
    sent: sessionStyle({ ...context, warn: () => undefined }, id).directives,
    labels: {
      title: t('Profile'),
      byHand: t('set by hand'),
      session: t('in this session'),
      phrases: t('Your own phrases'),
      sent: t('What the model is told'),
    },
    meanings: meanings(t),
  };
}

export async function setup(input: { answers?: string }, context: Context): Promise<Changed> {
  const t = translator(context);
  const answers = input.answers === undefined ? await askAll(context, t) : readAnswers(input.answers, t);
  return calibrate(answers, context);
}

/** Ends Session Zero with whatever was answered. The rest keeps its value, which at first is the safe default. */
export async function calibrate(answers: readonly (number | undefined)[], context: Context): Promise<Changed> {
  const t = translator(context);
  const at = context.now().toISOString();
  const values = answeredStyle(answers);
  const work = (book: Book) => {
    book.ledger.offered ??= at;
    const result = changed(book, change(book, values, { cause: 'setup', at }), t);
    const { pacing, depth, errors } = result.profile;
    const now = t('You get {0}, {1}, and {2}.', ...[pacing, depth, errors].map((value) => meanings(t)[value]));
    return { ...result, messages: [Object.keys(values).length > 0 ? now : `${t('Skipped.')} ${now}`, closingWords(t)] };
  };
  return updateBook(context, work, true);
}

export async function set(input: { key: string; value?: string }, context: Context): Promise<Changed> {
  const settable = SETTINGS.filter((name) => name !== 'phrases');
  const setting = pickName(settable, input.key);
  if (!setting) throw usage(`There is no setting "${shorten(input.key, 40)}".`, `Use one of ${settable.join(', ')}.`);
  const value = input.value === undefined ? undefined : readSetting(setting, input.value);
  if (typeof value !== 'string') {
    const fault = input.value === undefined ? 'needs a value' : `cannot be "${shorten(input.value, 40)}"`;
    throw usage(`The setting ${setting} ${fault}.`, `Give ${expected(setting)}.`);
  }
  if (value.length > LONGEST.special)
    throw usage(`The text has ${value.length} characters.`, `Shorten it to ${LONGEST.special} at most.`);
  return setByHand(context, () => ({ [setting]: value }));
}

export async function phrase(input: { words: string; meaning: Phrase | 'none' }, context: Context): Promise<Changed> {
  const words = flatten(input.words).toLowerCase();
  if (words.length > LONGEST.phrase || clausesOf(words).length === 0)
    throw usage(
      `"${shorten(words, 40)}" cannot be a phrase.`,
      `Give a few plain words, ${LONGEST.phrase} characters at most.`,
    );
  const { meaning } = input;
  return setByHand(context, ({ phrases }) => ({
    phrases: meaning === 'none' ? without(phrases, words) : { ...phrases, [words]: meaning },
  }));
}

export async function why(input: { session?: string }, context: Context) {
  const id = await sessionMeant(input.session, context);
  const t = translator(context);
  const now = context.now();
  const book = await updateBook(context, (opened) => opened);
  const session = sessionOf(book.ledger, id, now);
  const reasons = explainStyle(book, session, now, t);
  const [last] = undoables(book, session, now);
  const what = last && ('change' in last ? describeChange(last.change, t) : describeSaid(session, last.dimension, t));
  return {
    style: styleOf(book, session),
    reasons,
    changes: standingChanges(book.ledger, now).reverse(),
    canUndo: last !== undefined,
    /** What `profile undo` would take back. */
    undo: last?.id ?? null,
    messages: [
      ...(reasons.length === 0 ? [t('Nothing has changed the profile, so the defaults apply.')] : []),
      ...(what && reasons.length > 1 ? [t('The last change: {0}', what)] : []),
      ...(what ? [t('To take the last change back, run {0}.', '`handshake profile undo`')] : []),
    ],
  };
}

export async function undoOne(input: { change?: string; session?: string }, context: Context): Promise<Changed> {
  const id = await sessionMeant(input.session, context);
  const t = translator(context);
  const now = context.now();
  return updateBook(context, (book) => {
    const undone = undo(book, sessionOf(book.ledger, id, now), now, input.change);
    const unchanged = (message: string) => ({ ...changed(book, undefined, t), messages: [message] });
    if (!undone)
      return unchanged(
        input.change
          ? t('That change is undone already, or a later one has replaced it.')
          : t('There is nothing to undo.'),
      );
    if ('dimension' in undone)
      return unchanged(
        t(
          'Taken back. In this session you get {0}, as your profile says.',
          meanings(t)[book.profile[undone.dimension]],
        ),
      );
    if (undone.change.habit !== undefined) return unchanged(t('The reminder is gone.'));
    return changed(book, { edits: undone.change.edits.map((edit) => ({ ...edit, from: edit.to, to: edit.from })) }, t);
  });
}

export function resetAll(context: Context): Promise<Changed> {
  const t = translator(context);
  return updateBook(context, (book) => {
    const result = changed(book, reset(book, context.now()), t);
    return { ...result, messages: [t('The profile is back at its defaults.')] };
  });
}

export async function hearText(input: { text: string; session?: string }, context: Context): Promise<Heard & Told> {
  const t = translator(context);
  const heard = await hearPrompt(context, await sessionMeant(input.session, context), input.text);
  const messages = [
    ...heard.adjustments.map((adjustment) => describeAdjustment(adjustment, t)),
    ...(heard.gear > 1 ? [t('Baseline is in gear {0}.', heard.gear)] : []),
    ...(heard.cues.includes('why')
      ? await why(input, context).then((told) => [...told.reasons, ...told.messages])
      : []),
  ];
  return { ...heard, messages: messages.length > 0 ? messages : [t('Nothing was adjusted.')] };
}

export function changed(book: Book, made: Pick<Change, 'edits'> | undefined, t: Translate): Changed {
  const { directives, phrases, ...profile } = book.profile;
  const edits = made?.edits.filter(differs) ?? [];
  return {
    profile,
    changes: edits.map(({ setting, from, to }) => ({ setting, from, to })),
    messages:
      edits.length > 0 ? edits.map((edit) => describeEdit(edit, t)) : [t('The profile had those values already.')],
  };
}

function setByHand(context: Context, values: (profile: Profile) => Partial<Profile>): Promise<Changed> {
  const at = context.now().toISOString();
  const t = translator(context);
  return updateBook(context, (book) => changed(book, change(book, values(book.profile), { cause: 'set', at }), t));
}

/** The session that a call names, else the project's latest. The profile needs no project, so none is no fault. */
async function sessionMeant(id: string | undefined, context: Context): Promise<string> {
  checkSessionId(id);
  if (id !== undefined) return id;
  try {
    return readJournal(await openProject(context.cwd, context, true)).sessions.at(-1)?.id ?? NO_SESSION;
  } catch {
    return NO_SESSION;
  }
}

async function askAll({ ask, warn }: Context, t: Translate): Promise<(number | undefined)[]> {
  if (!ask) {
    warn('There is no terminal to ask in.\nGive the answers as letters, as in `handshake profile setup b a c`.');
    return [];
  }
  const answers: number[] = [];
  for (const [index, { text, choices }] of questions(t).entries()) {
    const answer = await ask(`${index + 1}/3 ${text}`, choices);
    if (answer === undefined) break;
    answers.push(choices.indexOf(answer));
  }
  return answers;
}

function readAnswers(typed: string, t: Translate): (number | undefined)[] {
  if (/^\s*skip\s*$/i.test(typed)) return [];
  const words = /^[abc]{2,3}$/i.test(typed) ? typed.split('') : typed.split(/[\s,]+/).filter(Boolean);
  const asked = questions(t);
  return words.map((word, index) => {
    const answer = asked[index] && readAnswer(asked[index], word);
    if (answer !== undefined) return answer;
    throw usage(`"${shorten(word, 40)}" answers no question.`, 'Give up to three letters from A to C, or "skip".');
  });
}

function usage(problem: string, remedy: string): HandshakeError {
  return new HandshakeError('usage', { problem, remedy });
}
