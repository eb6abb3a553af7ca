import assert from 'node:assert/strict';
import { Repo } from './support';

const sample = (...lines) => ['```ts', ...lines, '```'].join('\n');
const QUOTED = [
  sample('interface CartLine {', '  lastPriced?: number;', '  unitPrice: number;', '}'),
  sample('export interface PriceTable {', '  rows: string[];', '}'),
];

describe('what a text quotes of a project that has moved on', () => {
  let repo;
  before(() => {
    repo = new Repo({
      'CLAUDE.md': QUOTED.join('\n\n'),
      'src/cart.ts':
        'interface CartLine {\n  lastPriced?: number;\n  soldOut: boolean;\n  unitPrice: number;\n}\ninterface PriceTable {}\n',
      'src/tax.ts': 'export class TaxRate {}\n',
      'src/pay.ts': '',
      'src/ship.ts': '',
      'DESIGN-PRINCIPLES.md': '# Principles\n',
      'package.json': '{}',
      'package-lock.json': '{}',
      'yarn.lock': '',
    });
    repo.commit('Start');
    repo.remove('package-lock.json', 'yarn.lock');
    repo.write({
      'src/cart.ts': 'interface CartLine {\n  unitPrice: number;\n}\n',
      'bun.lock': '{}',
      '.gitignore': 'package-lock.json\n',
    });
    repo.commit('Move on');
  });

  for (const [text, name] of [
    [QUOTED[0], 'lastPriced'],
    [QUOTED[1], 'PriceTable'],
    ['- `src/tax.ts` - Defines `TaxTable` for each country', 'TaxTable'],
    ['Use DESIGN-PRINCIPLE.md to guide you.', 'DESIGN-PRINCIPLE.md'],
    [
      '- `tax.ts` - taxes\n- `pay.ts` - payments\n- `ship.ts` - parcels\n- `TESTING_GUIDE.md` - tests',
      'TESTING_GUIDE.md',
    ],
    ['```sh\nyarn install\n```', 'yarn install'],
  ])
    it(`has lost ${name}`, async () =>
      assert.deepEqual((await repo.verdicts(text)).filter(isAlarm), [`mismatch ${name}`]));

  it('may declare a field of its own in a later sample', () =>
    repo.silent(sample('interface Product {', '  soldOut: string;', '}')));

  it('may install with a manager whose lock file is ignored', () => repo.silent('```sh\nnpm install\n```'));
});

function isAlarm(verdict) {
  return verdict.startsWith('mismatch');
}
