import { basename } from 'node:path';
import { titleOf } from '../../core/assistants/names';
import type { Run, TurnEnding } from '../../core/record/model';
import { count, dayOf, flatten, shorten } from '../../core/text/words';
import { describeFate, isOpen } from '../../core/threads/state';
import type { Story, StoryTurn } from '../../operations/threads/story';
import { type Html, html, rendered } from './html';
import { type Act, since, unmarked } from './row';
import { threadActs } from './thread-acts';

const ENDINGS: Readonly<Record<TurnEnding, string | undefined>> = {
  finished: undefined,
  open: 'This turn has not finished: the assistant is at work, or was stopped.',
  interrupted: 'You interrupted this turn.',
  error: 'An error, such as a rate limit, cut this turn off.',
};
const STEP_MARKS = { done: '✓', active: '→', open: '○' } as const;
/** A longer request shows only its start, until it is unfolded. */
const LONG_REQUEST = 900;

/** A thread as a page: how it stands, and then each request with what came of it. */
export function threadPage(
  story: Story,
  { revealed, assistants, now }: { revealed?: string; assistants: readonly string[]; now: Date },
  to: (act: Act) => string,
): Html {
  const { thread, here, handover, turns, span, root } = story;
  const acts = threadActs(thread);
  const button = (label: string, act: Act, kind = '') => html`<a class="button ${kind}" href="${to(act)}">${label}</a>`;
  const branch = thread.branchNow ?? thread.branch;
  const edits = describeFate(thread.fate);
  const facts = [
    html`${titleOf(thread.by)}, ${since(thread.at, now)}`,
    branch !== '' && html`on <code>${branch}</code>`,
    thread.worktree !== root && html`in <code title="${thread.worktree}">${basename(thread.worktree)}</code>`,
    edits !== undefined && edits !== thread.state && html`edits ${edits}`,
    html`<code>${thread.id}</code>`,
  ].filter(Boolean);
  const continuing = assistants.filter((assistant) => here || assistant !== 'chat');
  const commit = (id: string) =>
    html`<a href="${to({ command: 'handshake.showCommit', argument: { commit: id } })}"
      ><code>${id.slice(0, 7)}</code></a
    >`;
  const published = (text: string) => {
    const [, id, subject] = /^([\da-f]{7,64})\b(.*)/.exec(text) ?? [];
    if (id) return html`<li>Committed ${commit(id)}${subject}</li>`;
    return html`<li>${/^https:\/\/\S+$/.test(text) ? html`<a href="${text}">${text}</a>` : text}</li>`;
  };
  const file = (path: string) => html`<a href="${to(acts.change(path))}"><code>${path}</code></a> `;

  const turn = (each: StoryTurn, index: number) => {
    const { id, at, by, session, request, replies, files, checks } = each;
    const ending = ENDINGS[index === turns.length - 1 ? handover.ending : (each.ending ?? 'finished')];
    const [last, earlier] = [replies.at(-1), replies.slice(0, -1)];
    const told = to({ command: 'handshake.told', argument: { input: { session } } });
    const outcomes = [
      files.length > 0 && html`<li>Changed ${files.map(file)}</li>`,
      ...checks.map(check),
      ...each.published.map(published),
      ending !== undefined && html`<li class="warning">${ending}</li>`,
    ].filter(Boolean);
    return html`${
        turns[index - 1]?.session !== session &&
        html`<h2 class="session">${titleOf(by)} <a href="${told}">What was it told?</a></h2>`
      }
      <section class="turn${id === revealed && ' revealed'}">
        <p class="quiet">${request && 'You, '}${timeOf(at)}</p>
        ${request && requested(request)}
        ${
          earlier.length > 0 &&
          html`<details ${id === revealed && 'open'}>
            <summary>${count(earlier.length, 'remark')} on the way</summary>
            <div class="reply">${earlier.map(rendered)}</div>
          </details>`
        }
        ${last !== undefined && html`<div class="reply">${rendered(last)}</div>`}
        ${
          outcomes.length > 0 &&
          html`<ul class="outcomes">
            ${outcomes}
          </ul>`
        }
      </section>`;
  };

  const left = isOpen(thread)
    ? [
        ...handover.questions.map((text) => html`<li><b class="warning">Waits for you:</b> ${unmarked(text)}</li>`),
        ...handover.checks.filter(({ passed }) => passed === false).map(check),
        ...(handover.plan?.steps ?? []).map(
          ({ text, state }) => html`<li class="step ${state}"><span>${STEP_MARKS[state]}</span>${unmarked(text)}</li>`,
        ),
      ]
    : [];
  const commits = (span?.commits ?? []).map(({ id, subject }) => html`<li>${commit(id)} ${subject}</li>`);
  return html`<h1 class="goal">${shorten(flatten(thread.goal), 160)}</h1>
    <p class="facts">
      <span class="state ${thread.state}">${thread.state}</span>${facts.map((fact) => html`<span>${fact}</span>`)}
    </p>
    <p class="buttons">
      ${continuing.map((assistant, index) =>
        button(`Continue in ${titleOf(assistant)}`, acts.continueIn(assistant), index === 0 ? 'primary' : ''),
      )}
      ${span && button(`Changes (${handover.files.length})`, acts.changes)} ${button('Rename…', acts.rename)}
      ${isOpen(thread) && button('Close', acts.close)} ${button('Forget…', acts.forget)}
    </p>
    ${
      left.length > 0 &&
      html`<ul class="standing">
        ${left}
      </ul>`
    }
    ${turns.map(turn)}
    ${
      commits.length > 0 &&
      html`<h2 class="session">Commits</h2>
        <ul class="outcomes">
          ${commits}
        </ul>`
    }`;
}

function requested(text: string): Html {
  const whole = html`<div class="request">${text}</div>`;
  if (text.length <= LONG_REQUEST) return whole;
  return html`<details class="long">
    <summary>${shorten(flatten(text), 240)}</summary>
    ${whole}
  </details>`;
}

function check({ command, passed, tally, failing }: Omit<Run, 'scope'>): Html {
  const verdict = passed === undefined ? 'unknown' : passed ? 'passed' : 'failed';
  const result = tally ?? (passed === undefined ? 'ran; its result is not known' : verdict);
  const names = failing.length > 0 && `: ${failing.slice(0, 5).join(', ')}`;
  return html`<li><code>${shorten(command, 120)}</code> <span class="${verdict}">${result}</span>${names}</li>`;
}

function timeOf(at: string): string {
  return `${dayOf(new Date(at))} ${new Date(at).toTimeString().slice(0, 5)}`;
}
