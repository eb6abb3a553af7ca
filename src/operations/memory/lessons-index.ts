import { splitWords } from '../../core/text/quoting';
import { count, dayOf } from '../../core/text/words';
import { parseArguments } from '../arguments';
import { type Format, paragraphs, titledList } from '../format';
import { defineOperation, type Operation, type Param } from '../operation';
import type { ListedLesson } from './lessons';

const commands = () => import('./lessons');

const ID = {
  type: 'string',
  positional: true,
  required: true,
  description: 'Its id from `lessons`.',
} as const satisfies Param;

// Neither is a tool: what every later session is told is the user's to decide.
const pin = defineOperation({
  name: 'lesson pin',
  summary: 'Tell a lesson at every start.',
  params: { id: ID },
  effect: 'write',
  run: async (input, context) => (await commands()).pinLesson(input, context),
  render: ({ lesson }, format) => `Every start now tells: ${format.text(lesson.text)}`,
});

const drop = defineOperation({
  name: 'lesson drop',
  summary: 'Never tell a lesson again.',
  params: { id: ID },
  effect: 'write',
  run: async (input, context) => (await commands()).dropLesson(input, context),
  render: ({ lesson }, format) => `Dropped: ${format.text(lesson.text)}`,
});

const lessons = defineOperation({
  name: 'lessons',
  summary: 'List the commands that failed here, with what worked instead.',
  params: {},
  effect: 'read',
  chat: [
    {
      command: 'lessons',
      description: 'List what was learnt from failed commands; or add pin ID or drop ID',
      title: 'Show Lessons',
      input: () => ({}),
      redirect(text: string) {
        const words = splitWords(text);
        if (words.length === 0) return undefined;
        const { command, input } = parseArguments(['lesson', ...words], [pin, drop]);
        return command && { name: command.name, input };
      },
    },
  ],
  run: async (_, context) => (await commands()).listLessons(context),
  render: renderLessons,
});

export const LESSON_OPERATIONS: readonly Operation[] = [lessons, pin, drop];

function renderLessons({ lessons: all }: { lessons: readonly ListedLesson[] }, format: Format): string {
  if (all.length === 0) return 'No lessons yet. One is learnt when a command fails and another form of it then works.';
  const lines = (isStanding: boolean) =>
    all
      .filter(({ standing }) => standing === isStanding)
      .map((lesson) => `${format.code(lesson.id)} ${format.text(lesson.text)}\n  ${format.text(evidenceLine(lesson))}`);
  return paragraphs(
    titledList(format, 'Told at every start', lines(true)),
    titledList(format, 'Told when the failure happens', lines(false)),
    `Change that with ${format.code('handshake lesson pin ID')} or ${format.code('handshake lesson drop ID')}.`,
  );
}

export function evidenceLine({
  sessions,
  evidence,
  pinned,
  prescribed,
}: Omit<ListedLesson, 'id' | 'text' | 'standing'>): string {
  const [last] = evidence;
  return [
    `It failed in ${count(sessions, 'session')}${last ? `, last on ${dayOf(new Date(last.at))} (${last.by})` : ''}.`,
    prescribed && `${prescribed.file} line ${prescribed.line} gives the form that fails.`,
    pinned && 'Pinned.',
  ]
    .filter(Boolean)
    .join(' ');
}
