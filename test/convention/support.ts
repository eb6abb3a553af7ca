import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { accountOf } from '../../src/core/convention/account';
import { readAmount } from '../../src/core/convention/amount';
import { meet } from '../../src/core/convention/meet';
import { readInstance } from '../../src/core/convention/read';
import { parseDocument } from '../../src/core/document/parse';

export const NOW = new Date(2030, 5, 15, 12);
export const ROLES = ['private', 'work', 'organization', 'agent'] as const;
export const HEAD = 'convention: ai-handshake\nconvention_version: 0.1.0\n';

/** The text of an Instance with the role's defaults, but for `criteria`. */
export function file(role: string, criteria = {}, more = {}) {
  const party = { role, id: `${role}-id`, ...(role === 'agent' && { represents: 'the-principal' }) };
  return `---\n${HEAD}${stringify({ party, criteria, ...more })}---\n`;
}

export function read(text: string) {
  return readInstance(parseDocument(text), NOW);
}

export function instance(text: string) {
  const { instance, problems } = read(text);
  assert.ok(instance, JSON.stringify(problems));
  return instance;
}

export function amount(text: string) {
  const reading = readAmount(text);
  assert.ok(reading.ok, text);
  return reading.amount;
}

export function mandate(commit_up_to: string, until = '2099-12-31') {
  return { mandate: { value: { commit_up_to, until } } };
}

/** Runs two Instances against each other, and gives the account of the first. */
export function run(mine: string, theirs: string, options: { offer?: string; strict?: boolean } = {}) {
  const instances = { mine: instance(mine), theirs: instance(theirs) };
  const offer = options.offer === undefined ? undefined : amount(options.offer);
  return accountOf(meet(instances, { ...options, offer }, NOW), NOW, instances.mine.mandate);
}
