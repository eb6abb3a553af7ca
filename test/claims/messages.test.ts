import assert from 'node:assert/strict';
import { readKnown } from '../../src/core/claims/known';
import { parseDocument } from '../../src/core/document/parse';
import { Repo, describe as show } from './support';

const CONFIG = `roster:
  - { callsign: γ, registers: [LX formal, LX-P] }
  - μ
glossary:
  constants: { Φ: 0.042, MODE: strict }
  ports: { GLOSS: 9292, ROUTX: 9191 }
`;

describe('claims in a message', () => {
  let repo;
  before(
    () =>
      (repo = new Repo({
        '.handshake/config.yaml': CONFIG,
        'src/cart.ts': '',
        'package.json': '{"scripts":{"test":"x"}}',
      })),
  );

  for (const [text, gloss, nexus, mandatory] of [
    ['New fact: GLOSS is on port 9292', 'match', 'none', true],
    ['GLOSS is on port 9299', 'mismatch', 'none', true],
    ['GLOSS is on port 1', 'mismatch', 'none', true],
    ['gloss listens on localhost:9191', 'mismatch', 'none', true],
    ['GLOSS has been restarted and now answers on port 9299.', 'mismatch', 'none', true],
    ['The port of GLOSS is 9299', 'mismatch', 'none', true],
    ['Port 9191 is GLOSS', 'mismatch', 'none', true],
    ['ROUTX on 9191 and GLOSS (9292)', 'match', 'none', true],
    ['ROUTX on 9292 and GLOSS on 9191', 'mismatch', 'none', true],
    ['GLOSS is on port 9292, not 9299', 'match', 'none', true],
    ['GLOSS is not on port 9299', 'unknown', 'none', true],
    ['GLOSS calls the database on port 5432', 'unknown', 'none', true],
    ['CASHX is on port 9292', 'unknown', 'none', true],
    ['GLOSS has 4000 terms', 'none', 'none', false],
    ['Φ = 0.042', 'match', 'match', true],
    ['Φ is 0.0420.', 'match', 'match', true],
    ['Φ ≈ 0.04', 'match', 'match', true],
    ['Φ = 0.04', 'mismatch', 'mismatch', true],
    ['Φ 0.043', 'mismatch', 'mismatch', true],
    ['MODE = lax', 'mismatch', 'mismatch', true],
    ['Ψ = 0.2', 'unknown', 'none', true],
    ['Φ × 100 = 4.2', 'match', 'match', true],
    ['2 * Φ = 0.09', 'mismatch', 'mismatch', true],
    ['I am γ. Tell μ.', 'match', 'none', true],
    ['Ask ω about it', 'mismatch', 'none', true],
    ['Callsign VELA confirmed', 'mismatch', 'none', true],
    ['The angle θ is small', 'unknown', 'none', true],
    ['It took 5 μs', 'none', 'none', false],
    ['see src/cart.ts and run `npm test`', 'none', 'match', false],
    ['see src/nope.ts', 'none', 'mismatch', false],
    ['The fix is in new.ts', 'none', 'mismatch', false],
    ['Run npm run deploy', 'none', 'mismatch', false],
    ['I will create src/nope.ts', 'none', 'unknown', false],
    ['Good morning, and/or 3/4 of a console.log in Node.js', 'none', 'none', false],
  ]) {
    it(`${text}: gloss ${gloss}, nexus ${nexus}`, async () => {
      const { claims, ...result } = await repo.message(text);
      assert.deepEqual(result, { gloss, nexus, mandatory }, claims.map(show).join('; '));
    });
  }

  it('gives the claim, the known value and its source', async () => {
    const [{ claim, verdict }] = (await repo.message('New fact: GLOSS is on port 9299.')).claims;
    assert.deepEqual(
      [claim.text, verdict.known, verdict.source],
      ['GLOSS is on port 9299', '9292', '.handshake/config.yaml'],
    );
  });

  it('sees a branch come and go at once', async () => {
    const verdict = async () => (await repo.message('Working on branch feat/pay')).nexus;
    repo.git('branch', 'feat/pay');
    assert.equal(await verdict(), 'match');
    repo.git('branch', '-D', 'feat/pay');
    assert.equal(await verdict(), 'mismatch');
  });

  it('sees a new file and a new glossary at once', async () => {
    assert.equal((await repo.message('see tax.ts')).nexus, 'mismatch');
    repo.write({ 'src/tax.ts': '', '.handshake/config.yaml': `${CONFIG}  terms: {}\n`.replace('9292', '9300') });
    const { gloss, nexus } = await repo.message('see tax.ts; GLOSS is on port 9300');
    assert.deepEqual([gloss, nexus], ['match', 'match']);
  });
});

describe('arithmetic', () => {
  let repo;
  before(() => (repo = new Repo()));

  for (const [kind, texts] of Object.entries({
    match: [
      '2 + 2 = 4',
      '- 2 + 3 * 4 = 14',
      '(2 + 3) × 4 = 20.',
      '2^3^2 = 512',
      '-2^2 = -4',
      '0.1 + 0.2 = 0.3',
      '10 / 3 = 3.33',
      '1,200 + 34 = 1,234',
      '45/50 = 90%',
      '12 = 3 x 4',
      '(so 6 * 7 = **42**)',
      '1 + 2 = 3 (checked)',
      '22 / 7 ≈ 3',
    ],
    mismatch: [
      '2 + 2 = 5',
      'Total: `12 * 12 = 154`',
      '7 * 8 is 54',
      '100 - 1 = 98 tests',
      '45/50 = 80%',
      '10 / 3 = 3.4',
      '2 + 2 equals 5',
    ],
    unknown: ['1 / 0 = 5', '4 * 1024 = 4 KB', 'It is not true that 2 + 2 = 5'],
    none: [
      'x + 2 + 2 = 5',
      '2026-06-03 = 5',
      '1.2.3 + 1 = 5',
      '3/4 tests pass',
      'a = 5',
      '5 apples + 2 + 1 = 8',
      '1-5 = low',
      '24/7 is 1 shift',
      '2 + 2 = 5 - x',
      'process.exit(1) + 1 = 3',
    ],
  })) {
    for (const text of texts) {
      it(`${text}: ${kind}`, async () => {
        const judged = (await repo.judge(text)).filter(({ claim }) => claim.kind === 'arithmetic');
        assert.deepEqual(
          judged.map(({ verdict }) => verdict.kind),
          kind === 'none' ? [] : [kind],
        );
      });
    }
  }

  it('gives the right result', async () => assert.equal((await repo.rot('So 2 + 2 = 5.')).fixed, 'So 2 + 2 = 4.'));
});

describe('the roster and the glossary', () => {
  const text = `## Tools & Vocabulary

- **Φ**: 0.042
- GLOSS: port 9292
- NEXUS: 9393
- LX: the formal register (level 2)
- Ports:
  - ROUTX: 9191

| Term | Level | Meaning |
| --- | --- | --- |
| Dock | 1 | Joining the crew |

## Contacts & Crew

| Callsign | Name | Role | Registers |
| --- | --- | --- | --- |
| γ | Gamma | Quartermaster | LX formal, LX-P |

- μ: memory (registers: LX-P)
- Issues: https://example.com/issues
`;
  const source = 'HANDSHAKE.md';
  const read = (config) => readKnown(config, { path: source, document: parseDocument(text) });

  it('come from the handshake', () => {
    assert.deepEqual(read({}), {
      roster: [
        { callsign: 'μ', name: undefined, role: 'memory', registers: ['LX-P'], source },
        { callsign: 'γ', name: 'Gamma', role: 'Quartermaster', registers: ['LX formal', 'LX-P'], source },
      ],
      constants: [
        { name: 'Φ', value: '0.042', source },
        { name: 'NEXUS', value: '9393', source },
      ],
      ports: [
        { name: 'GLOSS', value: '9292', source },
        { name: 'ROUTX', value: '9191', source },
      ],
      terms: [
        { name: 'LX', meaning: 'the formal register', level: 2, source },
        { name: 'Dock', meaning: 'Joining the crew', level: 1, source },
      ],
    });
  });

  it('yield to the config', () => {
    assert.deepEqual(
      read({ glossary: { ports: { gloss: 1000 } } }).ports.map(({ value }) => value),
      ['1000', '9191'],
    );
  });

  it('are held against the unsaved handshake itself', async () => {
    const repo = new Repo();
    assert.equal((await repo.rot(`${text}\n## State\n\nNEXUS is on port 9394.`, source)).known, '9393');
    assert.equal((await repo.rot(`${text}\n## State\n\nHanded to ω.`, source)).text, 'ω');
  });
});
