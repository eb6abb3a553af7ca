import { l10n } from 'vscode';
import { explain } from '../../core/errors';
import { DEFAULT_STYLE, STEPS_AT_ONCE } from '../../core/profile/dimensions';
import { describeAdjustment } from '../../core/profile/explain';
import type { Heard } from '../../core/profile/hearing';
import { listen } from '../../core/profile/listen';
import { answerIn } from '../../core/language/answers';
import { shortHash } from '../../core/text/hash';
import { paragraphs } from '../../operations/format';
import { reviewReply } from '../../operations/profile/review';
import { type SessionStyle, sessionStyle } from '../../operations/profile/style';
import { hearPrompt } from '../../operations/profile/turn';
import { newSessionId } from '../../operations/project/session-id';
import { operationNamed } from '../../operations/registry';
import { offerCalibration } from '../profile/calibration';
import { runProfileCommand } from '../profile/command';
import { Walk } from '../profile/walk';
import { bootOnce, currentContext } from './boot';
import { converse } from './model';
import { buildPrompt } from './prompt';
import { Recorder } from './record';
import type { Once } from './retry';
import { hearForRules, offerForRules, showHookLine } from './rules';
import { type ChatTool, toolsFor } from './tools';
import { showResult } from '../turn/buttons';
import type { Turn } from '../turn/turn';

interface Listening {
  readonly session: string;
  readonly heard: Heard;
  readonly style: SessionStyle;
  readonly walk: Walk;
  /** What the rules made of the message. */
  readonly rules: { text?: string; userLine?: string };
  readonly once: Once;
}

const GUIDANCE = 'Call handshake_note for each new task, decision or blocker, and when a task is finished or parked.';
const UNHEARD: Heard = { adjustments: [], lines: [], gear: 1, cues: [], only: undefined, abusive: false };
/** In characters, for the answer to an insult in Baseline's third gear. */
const BOUNDED_REPLY = 500;

/** Answers a message that is no slash command: at once where the record or the queue can, else through the model. */
export async function answer(turn: Turn, once: Once): Promise<void> {
  const { memory, user, request, isPaused } = turn;
  Object.assign(memory, once.opened);
  const booted = isPaused ? undefined : await bootOnce(turn);
  const session = (memory.session ??= newSessionId());
  once.opened = { session, boot: memory.boot };
  // In a pause nothing is learnt, but the words that work the steps still do.
  const heard = isPaused
    ? { ...UNHEARD, only: listen(request.prompt).only }
    : (once.heard ??= await despiteProfile(turn, () => hearPrompt(user, session, request.prompt)));
  const style = heard
    ? sessionStyle({ ...user, warn: () => undefined }, session, true)
    : { ...DEFAULT_STYLE, directives: [] };
  const rules = isPaused ? {} : (once.rules ??= await hearForRules(turn, session));
  const listening = { session, heard: heard ?? UNHEARD, style, walk: new Walk(turn, session), rules, once };
  for (const adjustment of listening.heard.adjustments)
    turn.stream.markdown(`> ${describeAdjustment(adjustment, l10n.t)}\n\n`);
  const { steps } = memory;
  const recorder = new Recorder(turn, session);
  try {
    if (!(await answerAtOnce(turn, listening))) await answerByModel(turn, listening, booted, recorder);
    if (memory.steps !== steps) await recorder.steps(memory.steps ?? []);
  } finally {
    // A rule is offered only once, so a model's error must not take the offer with it.
    showHookLine(turn, rules.userLine);
  }
}

async function answerAtOnce(turn: Turn, { heard, style, walk, rules }: Listening): Promise<boolean> {
  const { only, adjustments } = heard;
  const atOnce = STEPS_AT_ONCE[style.pacing];
  const asksStatus = only === 'status' || turn.request.prompt.trim() === '';
  if (!walk.canResume && (only === 'resume' || (asksStatus && !turn.memory.replied))) walk.adopt();

  // "Keep rule" has been acted on, and alone it asks for nothing else.
  if (rules.text && rules.userLine && answerIn(turn.request.prompt)?.isAll) {
    if (walk.isOpen) walk.offerChoices();
    return true;
  }
  if (heard.gear === 4 && heard.abusive) {
    turn.stream.markdown(l10n.t('I will leave that unanswered. When you have a request about the work, I am here.'));
  } else if (asksStatus) {
    await showStatus(turn, walk);
  } else if (only === 'why') {
    turn.memory.private = true;
    await runProfileCommand(turn, 'why');
  } else if (only === 'phrase' && walk.isOpen && adjustments.every(({ dimension }) => dimension === 'pacing')) {
    walk.show(atOnce);
  } else if (only === 'phrase') {
    // After a reply, the phrase asks for that reply again in the new style; "you do it" always asks for work.
    return !turn.memory.replied && !walk.hasSteps && !adjustments.some(({ phrase }) => phrase === 'you do it');
  } else {
    return walk.obey(only, atOnce);
  }
  return true;
}

async function answerByModel(
  turn: Turn,
  listening: Listening,
  booted: string | undefined,
  recorder: Recorder,
): Promise<void> {
  const { session, heard, style, walk, rules } = listening;
  const { request, user, token, memory } = turn;
  // Only a bare "done" finishes a step: whatever else the message says may be that it failed.
  if (heard.cues.length === 0 && heard.adjustments.length === 0 && !heard.abusive)
    await walk.deferIfLeft(request.prompt);

  const isBounded = heard.gear >= 3 && heard.abusive;
  const tools = isBounded ? [] : await toolsFor(turn, style.delegation, recorder);
  const limits = { steps: STEPS_AT_ONCE[style.pacing], characters: isBounded ? BOUNDED_REPLY : undefined };
  const reply = await promptFor(turn, listening, booted, tools, recorder)
    .then((prompt) => converse(turn, prompt, tools, limits, recorder))
    .catch(async (error: unknown) => {
      await recorder.end(token.isCancellationRequested ? 'interrupted' : 'error');
      throw error;
    });
  await recorder.end(token.isCancellationRequested ? 'interrupted' : 'finished');
  memory.replied = true;
  if (token.isCancellationRequested) return;

  showHookLine(turn, recorder.contradiction);
  if (reply.steps.length > 0) await walk.add(reply.steps, reply.shown);
  walk.follow(`${request.prompt}\n${reply.text}`);
  if (heard === UNHEARD || turn.isPaused) return;
  const hasTools = tools.some(({ name }) => /terminal/i.test(name));
  await despiteProfile(turn, async () => {
    await reviewReply(user, session, { reply: reply.text, prompt: request.prompt, heldBack: true, hasTools });
    if (!walk.isOpen && heard.gear === 1 && !rules.userLine) await offerCalibration(turn);
  });
}

/** Records the request, and gives the messages for the model. All that Handshake adds to them is logged for `told`. */
async function promptFor(
  turn: Turn,
  { session, heard, style, walk, rules, once }: Listening,
  booted: string | undefined,
  tools: readonly ChatTool[],
  recorder: Recorder,
) {
  const steps = walk.linesForModel();
  if (turn.isPaused) {
    if (!turn.memory.replied)
      turn.user.warn(
        'Paused in this project: the model gets no context, and nothing is captured until `handshake unpause`.',
      );
    return buildPrompt(turn, { context: undefined, standing: [], now: steps }, tools);
  }
  const loaded = booted ?? (await currentContext(turn));
  const guidance = tools.some(({ name }) => name === 'handshake_note') ? [GUIDANCE] : [];
  const standing = [...style.directives, ...guidance];
  const earlier = recorder.earlierWork();
  const told = (once.told ??= await recorder.request(turn.request.prompt));
  showHookLine(turn, told.userLine);
  rules.userLine ??= await offerForRules(turn, session);
  const reminders = heard.lines.filter((line) => !standing.includes(line));
  const now = [...reminders, ...steps, ...(rules.text ? [rules.text] : [])];
  const context = paragraphs(loaded, ...earlier.filter((text) => !told.text?.includes(text)), told.text) || undefined;
  const prompt = await buildPrompt(turn, { context, standing, now }, tools);
  const lasting = (text: string, reason: string) => ({ text, reason, keys: [shortHash(text)] });
  recorder.tell([
    lasting(loaded ?? '', booted ? 'the session began' : 'the context as it is now'),
    lasting(style.directives.join('\n'), 'your profile, with each message'),
    lasting(guidance.join('\n'), 'it can take notes'),
    { text: reminders.join('\n'), reason: 'your profile' },
    // Forgetting a thread empties each text that names it.
    { text: steps.join('\n'), reason: `the steps of ${recorder.thread() ?? 'this chat'}` },
    { text: rules.text ?? '', reason: 'your answer about a rule' },
  ]);
  return prompt;
}

/** The tasks of the handshake, and the steps of this chat. */
export async function showStatus(turn: Turn, walk: Walk): Promise<void> {
  const { host, context, memory, stream } = turn;
  const status = operationNamed('status');
  const performed = context && (await host.perform(status, { session: memory.session }, context));
  if (performed) showResult(turn, status, performed);
  stream.markdown(`\n\n${walk.list() ?? (performed ? '' : l10n.t('No folder is open, and no step waits.'))}`);
  walk.offerChoices();
}

/** A profile that cannot be read or written is said, and must not keep a request from its answer. */
async function despiteProfile<T>({ user }: Turn, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    user.warn(explain(error).message);
    return undefined;
  }
}
