import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { INSTANCE_SCHEMA_PATH, instanceSchema } from '../../scripts/instance-schema';
import { exceeds, formatAmount, readAmount } from '../../src/core/convention/amount';
import { CRITERION_IDS, defaultLevels } from '../../src/core/convention/catalogue';
import { newInstance } from '../../src/core/convention/template';
import { applyEdits } from '../../src/core/text/edits';
import { ROOT, describeShared, SHARED } from '../support/sandbox';
import { amount, file, HEAD, instance, mandate, NOW, read, ROLES } from './support';

const withCriteria = (lines: string) => `---\n${HEAD}party: { role: work, id: me }\ncriteria:\n  ${lines}\n---\n`;
const example = (role: string) => readFileSync(join(ROOT, 'examples', 'convention', `${role}.md`), 'utf8');

/** Expects exactly one problem. `at` is the text that it marks. */
function check(text: string, expected: { at: string; says: RegExp; severity?: string; code?: string; blocks?: true }) {
  const { problems, instance } = read(text);
  assert.equal(problems.length, 1, JSON.stringify(problems));
  const [{ span, message, severity, code }] = problems;
  assert.equal(text.slice(span.start, span.end), expected.at);
  assert.match(message, expected.says);
  assert.deepEqual([severity, code], [expected.severity ?? 'error', expected.code ?? 'schema']);
  assert.equal(instance === undefined, expected.blocks === true);
  return problems[0];
}

describe('reading an Instance', () => {
  it('finds a slip of `to`, of a currency or of a case of escalation, and lets other cases and keys be', () => {
    const escalation = (fields) => withCriteria(`escalation: { value: { ${fields} } }`);
    for (const key of ['too', 'ot', 't'])
      check(escalation(`${key}: Ada, when: [red_line]`), { at: key, says: /mean "to"/ });
    check(escalation('person: Ada'), { at: 'person', says: /no person takes over/, severity: 'warning' });
    for (const slip of ['authority_exceded', 'red_lien', 'evidense_conflict'])
      check(escalation(`to: Ada, when: [red_line, ${slip}]`), { at: slip, says: /misspelt. Did you mean/ });
    for (const slip of ['50 EUE', '50 UDS'])
      check(withCriteria(`mandate: { value: { commit_up_to: ${slip} } }`), {
        at: slip,
        says: /currency that is not known/,
      });
    assert.deepEqual(read(escalation('to: Ada, tel: 1, when: [deadline, Red line, price_change]')).problems, []);
  });

  it('finds nothing wrong with the examples or a new file, of any role', () => {
    for (const role of ROLES) {
      assert.deepEqual(read(example(role)).problems, []);
      assert.deepEqual(read(newInstance({ role, id: 'a: "b" #c', represents: 'Ü' }, NOW)).problems, []);
    }
  });

  it('overrides one cell, and leaves the others at their defaults', () => {
    const { criteria } = instance(file('private', { sources: { disclosure: 'open' } }));
    assert.deepEqual(criteria.sources, { disclosure: 'open', requirement: 'optional', value: undefined });
    assert.deepEqual(criteria.identity, { disclosure: 'on-request', requirement: 'mandatory', value: undefined });
  });

  it('suggests a level or name, and its fix clears the problem', () => {
    const slips = {
      nevr: ['intent: { disclosure: nevr }', 'never'],
      on_request: ['intent: { disclosure: on_request }', 'on-request'],
      manditory: ['intent: { requirement: manditory }', 'mandatory'],
      identiy: ['identiy: { disclosure: never }', 'identity'],
      data_use: ['data_use: { disclosure: never }', 'data-use'],
      disclosur: ['intent: { disclosur: never }', 'disclosure'],
    };
    for (const [at, [line, meant]] of Object.entries(slips)) {
      const text = withCriteria(line);
      const { fix } = check(text, { at, says: new RegExp(`Did you mean "${meant}"`), blocks: true });
      assert.deepEqual(read(applyEdits(text, fix.edits)).problems, []);
    }
  });

  it('never calls a fix to open safe', () => {
    assert.equal(read(withCriteria('intent: { disclosure: opn }')).problems[0].fix.safe, false);
  });

  it('gives no Instance while a disclosure is in doubt', () => {
    const doubtful = [
      withCriteria('intent: { disclosure: secret }'),
      withCriteria('intent: { disclosure: }'),
      withCriteria('intent: { disclosure: [never] }'),
      withCriteria('intent: { visibility: never }'),
      withCriteria('intent: never'),
      withCriteria('intent: { disclosure: never, Disclosure: open }'),
      withCriteria('intent:\n  disclosure: never'),
      withCriteria('intent:\n    value:\n      goal: x\n      disclosure: never'),
      withCriteria('values: {}\nidentity: { disclosure: never }'),
      withCriteria('identity: { disclosure: never }').replace('criteria', 'critera'),
      file('boss'),
    ];
    for (const text of doubtful) assert.equal(read(text).instance, undefined, text);
  });

  it('requires represents of an agent, and only mentions it on others', () => {
    check(file('agent').replace(/ {2}represents.*\n/, ''), { at: 'agent', says: /represents is missing/ });
    const text = file('work', {}, { party: { role: 'work', id: 'me', represents: 'them' } });
    check(text, { at: 'represents', says: /only for agents/, severity: 'info' });
    assert.equal(instance(text).represents, undefined);
  });

  it('reports an expired or unreadable mandate, which holds through its last day', () => {
    const text = (limit: string, until?: string) => file('work', mandate(limit, until));
    check(text('5 EUR', '2030-06-14'), {
      at: '2030-06-14',
      says: /expired/,
      severity: 'warning',
      code: 'expired-mandate',
    });
    assert.deepEqual(read(text('5 EUR', '2030-06-15')).problems, []);
    check(text('5 EUR', '02.05.2031'), { at: '02.05.2031', says: /ambiguous.*2031-05-02 or 2031-02-05/ });
    check(text('5 EUR', '2031-02-30'), { at: '2031-02-30', says: /not a date/ });
    check(text('5 EUR', 'not before 2031-02-03'), { at: 'not before 2031-02-03', says: /not a date/ });
    check(text('1.000 EUR'), { at: '1.000 EUR', says: /ambiguous/ });
    check(text('plenty'), { at: 'plenty', says: /not an amount/ });
    const misspelt = withCriteria('mandate: { value: { commit_up_to: 5 EUR, untill: 2020-01-01 } }');
    check(misspelt, { at: 'untill', says: /Did you mean "until"/ });
    assert.equal(instance(misspelt).mandate.kind, 'unreadable');
  });

  it('reports a projection that names a never or unknown criterion', () => {
    const text = (name: string) => file('private', {}, { projections: { default: ['intent', name] } });
    check(text('sources'), { at: 'sources', says: /never/ });
    check(text('evidense'), { at: 'evidense', says: /unknown criterion. Did you mean "evidence"/ });
    check(text('mandate'), { at: 'mandate', says: /on-request/, severity: 'info' });
  });

  it('takes a reserved criterion and a newer version as information', () => {
    check(withCriteria('budget-frame: { value: x }'), { at: 'budget-frame', says: /reserved/, severity: 'info' });
    check(file('work').replace('0.1.0', '0.2.0'), { at: '0.2.0', says: /newer/, severity: 'info' });
  });

  it('reports secrets and private hosts, and keeps them out of the Instance', () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const leaks = {
      [token]: 'secret',
      '10.0.3.7': 'internal-leak',
      'db.corp.internal': 'internal-leak',
      'db.corp.example.com.lan': 'internal-leak',
      '127.0.0.1': 'internal-leak',
    };
    for (const [at, code] of Object.entries(leaks)) {
      const text = file('work', { intent: { value: `see ${at} now` } });
      assert.ok(!check(text, { at, code, says: /must not be in an Instance/ }).message.includes(at));
      assert.equal(instance(text).criteria.intent.value, 'see [redacted] now');
    }
    const named = instance(file('work', { evidence: { value: { password: 'hunter22', by: 'mail' } } }));
    assert.deepEqual(named.criteria.evidence.value, { password: '[redacted]', by: 'mail' });
    const sound = 'example.com/a, 172.32.0.1, version 10.2.3, local.example.org, .env.local.md';
    assert.deepEqual(read(file('work', { intent: { value: sound } })).problems, []);
  });

  it('reads a file as people save it', () => {
    const clean = file('work', { ...mandate('1200.50 EUR', '2031-12-31'), recording: { value: { recorded: false } } });
    const saved = [
      clean.replaceAll('\n', '\r\n'),
      `# My handshake\n\n${clean}`,
      clean.replaceAll('  ', '\t'),
      clean.replaceAll(': ', ':\u00A0'),
      clean.replace(/[\w-]+:/g, (key) => key.toUpperCase()).replace(': work\n', ': Work\n'),
      clean.replace('false', 'No').replace('0.1.0', '0.1'),
      ...['1.200,50 €', '€1,200.50', 'eur 1 200.50'].map((limit) => clean.replace('1200.50 EUR', limit)),
      ...['31.12.2031', '12/31/2031', 'Wed, 31 Dec 2031', 'December 31st, 2031'].map((day) =>
        clean.replace('2031-12-31', day),
      ),
    ];
    for (const text of saved) assert.deepEqual(read(text), read(clean), text);
  });

  it('never throws on a damaged file, and marks only text that is there', () => {
    const text = example('agent');
    const junk = fc.constantFrom('', ':', '\n', '  ', '[', '{', '- ', '*a', '&a ', '? ', '~', '!!set ', '__proto__: ');
    const damage = fc.array(fc.tuple(fc.nat(text.indexOf('\n---')), fc.nat(20), junk), { maxLength: 3 });
    const property = fc.property(damage, (cuts) => {
      const damaged = cuts.reduce((sum, [at, length, put]) => sum.slice(0, at) + put + sum.slice(at + length), text);
      return read(damaged).problems.every(({ span }) => span.start <= span.end && span.end <= damaged.length);
    });
    fc.assert(property, { seed: 8, numRuns: 400 });
  });

  const specification = join(SHARED, 'sources', 'ai-handshake-convention.txt');
  describeShared('against the specification', () => {
    const source = readFileSync(specification, 'utf8');
    it("has the 40 cells of the Convention's table", () => {
      for (const id of CRITERION_IDS) {
        const row = source
          .slice(source.indexOf(`| \`${id}\` |`))
          .split('|')
          .slice(4, 8);
        const ours = ROLES.map((role) => ` ${Object.values(defaultLevels(role, id)).join(' / ')} `);
        assert.deepEqual(ours, row);
      }
    });

    it("finds no error or warning in the Convention's own example", () => {
      const yaml = /```yaml (.*?) ```/
        .exec(source)[1]
        .replace(/ (convention_version|party|criteria|projections):/g, '\n$1:')
        .replace(new RegExp(` (role|id|represents|default|${CRITERION_IDS.join('|')}):`, 'g'), '\n  $1:')
        .replaceAll('...', 'filled in')
        .replace('2026-12-31', '2099-12-31');
      assert.deepEqual(
        read(`---\n${yaml}\n---\n`).problems.map(({ severity }) => severity),
        ['info'],
      );
    });
  });
});

describe('amounts', () => {
  it('reads ordinary spellings', () => {
    const spellings = {
      '40 EUR': ['40EUR', 'EUR 40', '€40', '40 €', '40 euros', '40,- €', '040 eur', '40\u00A0EUR'],
      '1234.50 CHF': ["1'234.50 CHF", '1.234,50 CHF', 'CHF 1,234.50', '1 234,50 CHF'],
      '1000000 USD': ['1,000,000 USD', '1.000.000 USD', 'US$1000000', '$1,000,000 USD'],
      '0.125 EUR': ['0,125 EUR'],
    };
    for (const [meant, written] of Object.entries(spellings)) {
      for (const text of written) assert.equal(formatAmount(amount(text)), meant, text);
    }
  });

  it('refuses what it would have to guess', () => {
    const faults = { '1,000 EUR': /ambiguous/, $40: /ambiguous/, '40': /no currency/, '-5 EUR': /negative/ };
    const others = {
      '4e2 EUR': /not an amount/,
      '1,2,3 EUR': /not an amount/,
      '€40 USD': /not known/,
      '5k': /not known/,
    };
    for (const [text, fault] of Object.entries({ ...faults, ...others })) assert.match(readAmount(text).fault, fault);
  });

  it('compares exactly, at any size', () => {
    const cents = fc.bigInt(0n, 10n ** 22n);
    const written = (n: bigint) => amount(`${n / 100n}.${String(n % 100n).padStart(2, '0')} EUR`);
    const property = fc.property(
      cents,
      fc.bigInt(0n, 2n),
      (n, more) => exceeds(written(n + more), written(n)) === more > 0n,
    );
    fc.assert(property, { seed: 8 });
    assert.equal(exceeds(amount('40.0 EUR'), amount('40 EUR')), false);
  });
});

describe('the JSON Schema of an Instance', () => {
  it('is what the catalogue gives', () => {
    assert.equal(readFileSync(INSTANCE_SCHEMA_PATH, 'utf8'), instanceSchema(), 'run scripts/instance-schema.ts');
  });

  it('accepts the examples, and refuses a wrong level', () => {
    const json = JSON.parse(instanceSchema());
    const { if: condition, then, ...party } = json.properties.party;
    assert.deepEqual([condition.properties.role.const, then.required], ['agent', ['represents']]);
    const schema = z.fromJSONSchema({ ...json, properties: { ...json.properties, party } });
    const accepts = (text: string) => schema.safeParse(parse(text.split('---')[1])).success;
    for (const role of ROLES) assert.ok(accepts(example(role)) && accepts(newInstance({ role, id: 'me' }, NOW)), role);
    assert.equal(accepts(withCriteria('intent: { disclosure: nevr }')), false);
  });
});
