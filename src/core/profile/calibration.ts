import { DIMENSIONS, pickName, type Style } from './dimensions';
import type { Translate } from './explain';

export interface Question {
  readonly dimension: 'pacing' | 'depth' | 'errors';
  readonly text: string;
  /** In the order of the dimension's values. */
  readonly choices: readonly string[];
}

export const LETTERS = ['A', 'B', 'C'] as const;
const ASKED = ['pacing', 'depth', 'errors'] as const;

/** Session Zero. */
export function questions(t: Translate): Question[] {
  return [
    {
      dimension: 'pacing',
      text: t('When there is work for you to do, how do you want it?'),
      choices: [t('One step at a time'), t('Two or three steps at once'), t('The whole plan up front')],
    },
    {
      dimension: 'depth',
      text: t('How much explanation do you want?'),
      choices: [
        t('Action first, and more if I ask'),
        t('Brief context, then the action'),
        t('A full explanation first'),
      ],
    },
    {
      dimension: 'errors',
      text: t('What should happen after a mistake?'),
      choices: [t('Just correct it'), t('Say what was wrong, then correct it'), t('Explain why it went wrong')],
    },
  ];
}

export function closingWords(t: Translate): string {
  return t('If the rhythm is wrong, say "too fast", "too slow", "too much" or "too little", and it changes at once.');
}

/** The choice that was typed for a question, counted from 0: "b", "(B)", "2", its text, or the value's name. */
export function readAnswer({ dimension, choices }: Question, typed: string): number | undefined {
  const text = typed.trim().toLowerCase();
  const mark = /^\(?([abc123])[.)]*$/.exec(text)?.[1];
  const values: readonly string[] = DIMENSIONS[dimension];
  const index = mark
    ? 'abc123'.indexOf(mark) % 3
    : Math.max(
        choices.findIndex((choice) => choice.toLowerCase() === text),
        values.indexOf(pickName(values, text) ?? ''),
      );
  return index < 0 ? undefined : index;
}

/** The values that the answers choose. A question without an answer chooses nothing. */
export function answeredStyle(answers: readonly (number | undefined)[]): Partial<Style> {
  const chosen = ASKED.map((dimension, index) => [dimension, DIMENSIONS[dimension][answers[index] ?? -1]]);
  return Object.fromEntries(chosen.filter(([, value]) => value)) as Partial<Style>;
}
