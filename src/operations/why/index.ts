import { count, dayOf, shorten } from '../../core/text/words';
import { type Format, paragraphs, titledList } from '../format';
import { defineOperation, type Operation } from '../operation';
import type { Why, WhyThread } from './why';

const why = defineOperation({
  name: 'why',
  summary: 'Show the work that made a line or a file what it is: the request, the reason, the checks and the commit.',
  params: {
    target: { type: 'string', positional: true, required: true, value: 'FILE[:LINE]', description: 'FILE[:LINE]' },
  },
  effect: 'read',
  chat: [
    {
      command: 'why',
      description: 'Show the request and the reason behind FILE or FILE:LINE',
      prompt: 'A file, or FILE:LINE',
      input: (text) => ({ target: text.replace(/^#file:|^`|`$/g, '') }),
    },
  ],
  tool: { name: 'why', description: 'Get the request and reason behind a line of code.', params: ['target'] },
  run: async (input, context) => (await import('./why')).why(input, context),
  render: renderWhy,
});

export const WHY_OPERATIONS: readonly Operation[] = [why];

const WROTE = {
  line: 'wrote this line',
  rewrapped: 'wrote this line, which has been wrapped anew since',
  part: 'wrote a part of this line',
  around: 'wrote the lines around this one, which is too short to trace by itself',
};

export function renderWhy({ file, line, threads, more, git, uncommitted }: Why, format: Format): string {
  const place = format.code(line ? `${file}:${line}` : file);
  const commit =
    git &&
    `${format.code(git.id.slice(0, 7))} ${format.text(`"${git.subject}" (${git.author}, ${dayOf(new Date(git.at))})`)}`;
  return paragraphs(
    threads.length === 0 && `No captured session is known to have written ${line ? '' : 'a line of '}${place}.`,
    ...threads.map((thread) => renderThread(thread, format)),
    more > 0 && `${count(more, 'more thread')} wrote fewer of its lines. Ask about one line to find its own.`,
    commit ? `Git: last changed in ${commit}.` : uncommitted && 'Git: not committed yet.',
    threads[0] && `The whole thread: ${format.code(`handshake handover --thread ${threads[0].id}`)}`,
  );
}

function renderThread(thread: WhyThread, format: Format): string | undefined {
  const { id, goal, by, at, wrote, lines, formerPath, request, answer, reason, report, dropped, checks } = thread;
  const quote = (label: string, text?: string | false) => (text ? [`${label}: ${format.text(`"${text}"`)}`] : []);
  const isLine = lines === undefined;
  const what = `${isLine ? WROTE[wrote] : `wrote ${count(lines, 'line')}`}${formerPath ? `, in ${formerPath}` : ''}`;
  const outcome = (passed?: boolean) => (passed === undefined ? 'ran' : passed ? 'passed' : 'failed');
  const isNew = (text: string) => !isLine || !report.includes(text);
  return titledList(format, `Thread ${id} ${what} (${by}, ${dayOf(new Date(at))})`, [
    ...quote('Goal', goal.slice(0, 60) !== request.slice(0, 60) && shorten(goal, 160)),
    ...(request ? quote('The user asked', request) : ['The record has no request for that turn.']),
    ...quote('The assistant proposed', isLine && answer?.to),
    ...quote(answer?.to ? 'The user answered' : 'The user then said', isLine && answer?.text),
    ...quote("The assistant's reason", reason && isNew(reason) && reason),
    ...(isLine ? dropped.filter(isNew).flatMap((text) => quote('Tried and dropped', text)) : []),
    ...quote('The assistant reported', isLine ? report : !reason && shorten(report, 200)),
    ...(isLine ? checks : []).map(
      ({ command, passed, tally }) =>
        `Checked: ${format.code(command)} ${outcome(passed)}${tally ? ` (${format.text(tally)})` : ''}`,
    ),
  ]);
}
