import type { FrameClaim } from '../core/modemx/model';
import { button, type Child, element } from './dom';
import type { Post } from './messages';
import { GLYPHS, type Mark } from './steps';

const VERDICTS: Readonly<Record<FrameClaim['verdict'], { mark: Mark; word: string }>> = {
  match: { mark: 'passed', word: 'Confirmed' },
  unknown: { mark: 'warning', word: 'Unverified' },
  mismatch: { mark: 'failed', word: 'False' },
};

/** A source is a path, or words such as "git" and "the working tree". */
const PATH = /^(?!git$|arithmetic$)\S+$|\.[a-z]+$/;
/** A confirmed claim has no source, and names its file at the end of its reason. */
const FILE_AT_END = / \(([^()\s]+\.[a-z]+)\)(?=\.?$)/;

/** Each claim beside what the project says. */
export function findingsTable(findings: readonly FrameClaim[], post: Post): HTMLElement | undefined {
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
        sourceLine({ claim, known, source, reason }, post),
        known === undefined ? reason.replace(FILE_AT_END, '') : element('code', { title: reason }, known),
      ),
    ];
  });
  return table(['The message says', 'The project says'], rows);
}

/** Where the project says so, as a link when that is a file. */
function sourceLine(
  { claim, known, source, reason }: Pick<FrameClaim, 'claim' | 'known' | 'source' | 'reason'>,
  post: Post,
): Child {
  const path = source ?? FILE_AT_END.exec(reason)?.[1];
  if (path === undefined) return undefined;
  const open = () => post({ type: 'open', path, claim, value: known });
  return element('span', { class: 'verdict' }, PATH.test(path) ? button(path, open, { class: 'link' }) : path);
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
