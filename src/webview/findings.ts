import type { FrameClaim } from '../core/modemx/model';
import { element } from './dom';
import { GLYPHS, type Mark } from './steps';

const VERDICTS: Readonly<Record<FrameClaim['verdict'], { mark: Mark; word: string }>> = {
  match: { mark: 'passed', word: 'Confirmed' },
  unknown: { mark: 'warning', word: 'Unverified' },
  mismatch: { mark: 'failed', word: 'False' },
};

/** Each claim beside what the project says. */
export function findingsTable(findings: readonly FrameClaim[]): HTMLElement | undefined {
  const rows = findings.map(({ claim, verdict, known, source, reason }) => {
    const { mark, word } = VERDICTS[verdict];
    return [
      element(
        'td',
        { class: `claim ${verdict}` },
        element('span', { class: `verdict ${mark}` }, `${GLYPHS[mark]} ${word}`),
        element('code', {}, claim),
      ),
      element(
        'td',
        { class: `known ${known === undefined ? '' : 'match'}` },
        source !== undefined && element('span', { class: 'verdict' }, source),
        known === undefined ? reason : element('code', { title: reason }, known),
      ),
    ];
  });
  return table(['The message says', 'The project says'], rows);
}

export function table(headings: readonly string[], rows: readonly HTMLElement[][]): HTMLElement | undefined {
  if (rows.length === 0) return undefined;
  const head = element('tr', {}, ...headings.map((heading) => element('th', { scope: 'col' }, heading)));
  return element(
    'table',
    {},
    element('thead', {}, head),
    element('tbody', {}, ...rows.map((cells) => element('tr', {}, ...cells))),
  );
}
