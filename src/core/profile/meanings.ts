import type { Value } from './dimensions';

/** Gives a message in the user's language, with `{0}`, `{1}`… filled in. */
export type Translate = (message: string, ...values: (string | number)[]) => string;

/** What the user gets from each value, in words that follow "You get". */
export function meanings(t: Translate): Readonly<Record<Value, string>> {
  return {
    serial: t('one step at a time'),
    batch: t('up to three steps at a time'),
    parallel: t('the whole plan at once'),
    'action-first': t('the action first'),
    'brief-context': t('a little context first'),
    'full-explanation': t('a full explanation first'),
    'silent-fix': t('silent fixes of mistakes'),
    acknowledge: t('a short note on each mistake'),
    explain: t('the cause of each mistake'),
    'non-technical': t('plain words'),
    intermediate: t('definitions of uncommon terms'),
    technical: t('technical terms'),
    expert: t('answers for an expert'),
    'do-it-for-me': t('the work done for you'),
    'guide-me': t('guidance through the work'),
    'let-me-drive': t('advice only'),
    direct: t('direct feedback'),
    diplomatic: t('tactful feedback'),
    collaborative: t('options to choose from'),
    'fresh-start': t('a fresh start in each session'),
    'carry-context': t('no repeats of known context'),
    'full-history': t('answers that draw on past sessions'),
  };
}
