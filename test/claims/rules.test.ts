import { parseRegExpLiteral, visitRegExpAST } from '@eslint-community/regexpp';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { passagesOf } from '../../src/core/claims/passages';
import { STANCE_RULES } from '../../src/core/claims/stance';
import { BRANCH_WORDING, ID_WORDING } from '../../src/core/claims/wording/refs';
import { aroundOf, fires } from '../../src/core/claims/wording/rule';
import { NOT_IN_USE } from '../../src/core/claims/wording/versions';
import { parseDocument } from '../../src/core/document/parse';

const RULES = [...STANCE_RULES, ...BRANCH_WORDING, ...ID_WORDING, ...NOT_IN_USE];
const [, ...TABLES] = readFileSync(join(__dirname, 'wording.txt'), 'utf8')
  .trim()
  .split(/\r?\n\r?\n/)
  .map((table) => table.split(/\r?\n/));

function expand(text) {
  const [group, list] = /\{(.*?)\}/.exec(text) ?? [];
  return group ? list.split('|').flatMap((word) => expand(text.replace(group, word))) : [text.replaceAll('⏎', '\n')];
}

/** A rule's own two samples, and those of wording.txt. */
function samplesOf({ id, example, counter }) {
  const rows = TABLES.find(([title]) => title === id)?.slice(1) ?? [];
  return [`+ ${example}`, `- ${counter}`, ...rows.flatMap(expand)].map((row) => {
    const [text, start] = [row.slice(2), row.slice(2).search(/(?:\.\/)?\bX\b/)];
    const passage = passagesOf(parseDocument(text)).findLast((each) => each.start <= start);
    return { row, around: aroundOf(passage, { start, end: start + 1 }), expected: row.startsWith('+') };
  });
}

/** The rule without each alternative of its patterns in turn. A group that several rules share has one name. */
function mutantsOf(rule) {
  const mutants = [];
  for (const condition of [rule, ...(rule.unless ?? [])])
    for (const [part, pattern] of Object.entries(condition).filter(([, value]) => value instanceof RegExp)) {
      const onAlternativeEnter = ({ parent, start, end, raw }) => {
        if (parent.alternatives.length < 2) return;
        const source = `${pattern.source.slice(0, start - 1)}(?!)${pattern.source.slice(end - 1)}`;
        const changed = { ...condition, [part]: new RegExp(source, pattern.flags) };
        const unless = rule.unless?.map((each) => (each === condition ? changed : each));
        mutants.push({ name: `${raw} in ${parent.raw}`, mutant: condition === rule ? changed : { ...rule, unless } });
      };
      visitRegExpAST(parseRegExpLiteral(pattern), { onAlternativeEnter });
    }
  return mutants;
}

describe('the rules of wording', () => {
  it('have ids of their own, and every table of samples has its rule', () => {
    assert.equal(new Set(RULES.map(({ id }) => id)).size, RULES.length);
    assert.deepEqual(
      TABLES.filter(([title]) => !RULES.some(({ id }) => id === title)),
      [],
    );
  });

  for (const rule of RULES)
    it(`${rule.id} fires on its examples, and not on its counter-examples`, () =>
      assert.deepEqual(
        samplesOf(rule).flatMap(({ row, around, expected }) => (fires(rule, around) === expected ? [] : row)),
        [],
      ));

  it('have no alternative that a sample could do without', () => {
    const isNeeded = new Map();
    for (const rule of RULES) {
      const samples = samplesOf(rule);
      for (const { name, mutant } of mutantsOf(rule))
        isNeeded.set(
          name,
          isNeeded.get(name) || samples.some(({ around }) => fires(mutant, around) !== fires(rule, around)),
        );
    }
    assert.deepEqual(
      [...isNeeded].flatMap(([name, needed]) => (needed ? [] : name)),
      [],
    );
  });
});
