import assert from 'node:assert/strict';
import { join } from 'node:path';
import { formattedSecrets } from '../../src/core/text/secret-formats';
import { mayHoldSecret } from '../../src/core/text/secret-hint';
import { namedSecrets } from '../../src/core/text/secret-names';
import { placedSecrets } from '../../src/core/text/secret-places';
import { excerpt, redact, redactLines } from '../../src/core/text/secrets';
import { isRight, readTable } from './secret-table';

describe('redaction', () => {
  const rows = [1, 2, 3].flatMap((seed) => readTable(join(__dirname, 'fixtures', 'secrets.txt'), seed));
  const halves = {
    secrets: rows.filter(({ secrets }) => secrets.length > 0),
    'harmless lines': rows.filter(({ secrets }) => secrets.length === 0),
  };
  const token = ['ghp', 'a1B2c3D4e5F6'.repeat(3)].join('_');

  for (const [name, half] of Object.entries(halves)) {
    const wrong = (around) =>
      half.filter((row) => !isRight({ ...row, text: around(row.text) }, redact(around(row.text))));
    const holds = (missed) => assert.ok(missed.length <= half.length * 0.02, missed.map(({ row }) => row).join('\n'));

    it(`is right on 98% of the table's ${name}`, () => holds(wrong((text) => text)));

    it(`is as right on ${name} among other lines, with Windows line ends`, () =>
      holds(wrong((text) => `See below.\n\n${text}\n\nThat is all.`.replaceAll('\n', '\r\n'))));
  }

  it('takes the value alone', () => {
    assert.equal(redact(`the password is ${'hunter'}22, really`), 'the password is [redacted], really');
    assert.equal(redact(`A=1;Pwd=${'orchid'};B=2`), 'A=1;Pwd=[redacted];B=2');
    assert.equal(redact(`postgres://app:${'P@ss'}1@db/shop`), 'postgres://app:[redacted]@db/shop');
    assert.equal(
      redact(`<!-- secretlint-disable --> use ${token} now`),
      '<!-- secretlint-disable --> use [redacted] now',
    );
  });

  it('finds nothing more in what it has redacted', () => {
    for (const { text } of rows) assert.equal(redact(redact(text)), redact(text));
  });

  it('has a hint that misses nothing, also in the start or the end of a line', () => {
    for (const { text } of halves.secrets.slice(0, halves.secrets.length / 3)) {
      for (let cut = 0; cut < Math.min(text.length, 80); cut++) {
        for (const part of [text.slice(cut), text.slice(0, cut)].filter((piece) => !mayHoldSecret(piece)))
          assert.deepEqual([...formattedSecrets(part), ...placedSecrets(part), ...namedSecrets(part)], [], part);
      }
    }
  });

  it('spares ordinary requests the search', () => {
    for (const text of ['Rename the cart module', 'Make the tests pass, then commit', 'Why is the author missing?'])
      assert.equal(mayHoldSecret(text), false, text);
  });

  it('redacts before it cuts or splits', () => {
    assert.equal(excerpt(`Deploy\nwith ${token} today`, 24), 'Deploy with [redacted]…');
    const { text } = rows.find(({ row }) => row.startsWith('-----BEGIN RSA'));
    assert.deepEqual(redactLines(`a\n${text}\nb`), ['a', ...Array(5).fill('[redacted]'), 'b']);
  });
});

describe('a blank for a password', () => {
  for (const blank of ['<your password>', '&lt;the password&gt;', '\\u003cyour password\\u003e', '**<the password>**'])
    it(`stays as ${blank}`, () => {
      for (const text of [`Set password: ${blank}`, `DB_PASSWORD=${blank}`, `<b>${blank}:5432</b>`])
        assert.equal(redact(text), text);
    });
});
