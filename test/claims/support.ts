import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { parseDocument } from '../../src/core/document/parse';
import { applyEdits } from '../../src/core/text/edits';
import { openProject } from '../../src/io/project';
import { ClaimJudge } from '../../src/operations/claims/judge';
import { Sandbox } from '../support/sandbox';

/** A real repository, with one checker that judges texts against it. */
export class Repo extends Sandbox {
  private facts;

  async checker() {
    return (this.facts ??= new ClaimJudge(await openProject(this.root, this.context())));
  }

  remove(...paths) {
    for (const path of paths) rmSync(this.path(path), { recursive: true });
  }

  async judge(text, path = 'CLAUDE.md') {
    const facts = await this.checker();
    return facts.judgeDocument(path, parseDocument(text));
  }

  /** Each claim as "verdict text", where a mismatch that is only information is "info". */
  async verdicts(text, path?) {
    return (await this.judge(text, path)).map(describe);
  }

  async mismatches(text, path?) {
    return (await this.judge(text, path)).filter(({ verdict }) => verdict.kind === 'mismatch');
  }

  /** Expects exactly one mismatch, and gives it with the text after its fix. */
  async rot(text, path?) {
    const found = await this.mismatches(text, path);
    assert.equal(found.length, 1, `${text} gave ${JSON.stringify(await this.judge(text, path))}`);
    const { claim, verdict } = found[0];
    assert.equal(text.slice(claim.span.start, claim.span.end), claim.text);
    return { ...verdict, text: claim.text, fixed: verdict.fix && applyEdits(text, [verdict.fix]) };
  }

  async silent(text, path?) {
    assert.deepEqual((await this.mismatches(text, path)).map(describe), [], text);
  }

  async message(text) {
    return (await this.checker()).judgeMessage(text);
  }
}

export function describe({ claim, verdict }) {
  return `${verdict.info ? 'info' : verdict.kind} ${claim.text}`;
}

/** Files that git can tell apart when it looks for renames. */
export function filesNamed(...paths) {
  return Object.fromEntries(paths.map((path) => [path, `${Buffer.from(path).toString('hex')}\n`.repeat(3)]));
}
