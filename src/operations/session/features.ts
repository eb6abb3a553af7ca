import { shortHash } from '../../core/text/hash';
import { leavesSubject, subjectOf } from '../../core/threads/subjects';
import { takeContinuations } from '../../io/continuations';
import { appendRecords } from '../../io/journal';
import { recentCards } from '../../io/threads/cards';
import { collisions } from '../crew/news';
import type { Feature } from '../feature';
import { foreseeLesson, offerLesson } from '../memory/lesson-offer';
import { waitingMessages } from '../modemx/waiting';
import { hearPrompt } from '../profile/turn';
import { rulesForPrompt } from '../rules/hear';
import { offerRule } from '../rules/offer';
import { offerThread } from '../threads/offer';
import { undoneDecisions } from '../why/warn';
import { bootSession, briefSubagent, crewFile, endSession, finishTurn, lateNoteLines, noteCompaction } from './steps';
import { pluginCommand, welcome } from './welcome';

/** A later prompt is held against earlier work when it has this many words, and its own thread at most this share of them. */
const NEW_SUBJECT = { words: 6, shared: 0.3 };

const ending: Feature = async (call) => {
  const { event, before } = call;
  const compacts = event.kind === 'compaction' || (event.kind === 'start' && event.source === 'compact');
  if (compacts && !before.compacted) await noteCompaction(call);
  if (event.kind === 'end') await endSession(call);
  return event.kind === 'turn-end' ? { userLine: await finishTurn(call) } : undefined;
};

const style: Feature = async ({ event, client, context }) => {
  if (event.kind !== 'prompt' || event.byClient || client.isChat) return undefined;
  const { lines } = await hearPrompt(context, event.session, event.text);
  return { offers: lines.map((text) => ({ text, reason: 'your profile' })) };
};

/** A prompt is heard at once, and a turn's end offers what its transcript brought. */
const rules: Feature = async ({ event, client: { showsLine, isChat }, log, location, context }) => {
  if (isChat) return undefined;
  if (event.kind === 'turn-end' && showsLine) return { userLine: await offerRule(log, location, context.now()) };
  if (event.kind !== 'prompt' || event.byClient) return undefined;
  const { text, userLine } = await rulesForPrompt({ text: event.text, showsLine }, log, location, context);
  return { offers: text ? [{ text, reason: 'your answer about a rule' }] : [], userLine };
};

/** Takes delivery of the closing notes. One that came after the boot, from a session that ended late, is told now. */
const lateNotes: Feature = (call) => {
  const { file, shown } = call.before;
  if (call.event.kind !== 'prompt' || file === undefined || !shown) return undefined;
  const late = takeContinuations(call.location, { file }, true).filter(({ text }) => !shown.includes(shortHash(text)));
  const lines = late.length > 0 ? lateNoteLines(call, late) : [];
  return { offers: lines.map((text) => ({ text, reason: 'another session has closed' })) };
};

/** A boot context names the waiting messages itself. */
const messages: Feature = async ({ event, client, boots, location, context }) => {
  if (client.isChat || event.kind === 'subagent' || !(client.hears || event.kind === 'before-tool')) return undefined;
  const lines = await waitingMessages({ ...location, environment: context }, event.agent);
  const keys = lines.length > 0 ? [shortHash(lines.join('\n'))] : [];
  return boots ? { passed: keys } : { offers: lines.map((text) => ({ text, keys, reason: 'a message waits' })) };
};

const thread: Feature = (call) => {
  const { event, before, location, id } = call;
  if (event.kind !== 'prompt' || event.byClient) return undefined;
  if (before.thread === undefined) return offerThread(call, event.text, id);
  if (before.busy || subjectOf(event.text).length < NEW_SUBJECT.words) return undefined;
  const own = recentCards(location).find((card) => card.id === before.thread);
  const isNew = own && leavesSubject(event.text, (term) => own.terms.includes(` ${term} `), NEW_SUBJECT.shared);
  return isNew ? offerThread(call, event.text, id) : undefined;
};

const subagent: Feature = (call) => (call.event.kind === 'subagent' ? briefSubagent(call) : undefined);

const boot: Feature = (call, room) => (call.boots ? bootSession(call, room) : undefined);

/** Makes the session the journal's latest, so that a note without a session joins it. A power cut may take this mark. */
const journal: Feature = async ({ event: { kind, session, agent }, log, location, context }) => {
  if (kind !== 'prompt') return undefined;
  const { at, branch, file = await crewFile(context) } = log.head;
  appendRecords(location, [{ type: 'turn', session, by: agent, at, file, branch: branch || undefined }]);
  return undefined;
};

/** In the order in which they get room. The boot context is fitted to what the others leave, and stands first. */
export const FEATURES: readonly Feature[] = [
  ending,
  style,
  rules,
  lateNotes,
  collisions,
  undoneDecisions,
  offerLesson,
  foreseeLesson,
  messages,
  thread,
  subagent,
  pluginCommand,
  boot,
  welcome,
  journal,
];
