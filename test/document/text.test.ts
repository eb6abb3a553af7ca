import assert from 'node:assert/strict';
import { parseYaml } from '../../src/core/text/yaml';
import { Sandbox } from '../support/sandbox';

describe('YAML as people type it', () => {
  it('is read with tabs among the spaces, and its ranges are those of the text', () => {
    const text = 'a:\n  b:\n\tc: one\n    d: two\n';
    const { value, tree } = parseYaml(text);
    assert.deepEqual(value, { a: { b: { c: 'one', d: 'two' } } });
    assert.equal(text.slice(...tree.getIn(['a', 'b', 'd'], true).range), 'two');
    assert.deepEqual(parseYaml('a:\n\t- b: 1\n\t\tc: 2\n').value, { a: [{ b: 1, c: 2 }] });
  });

  it('is read inside a code fence, and from config.YML', async () => {
    const project = new Sandbox({ '.handshake/config.YML': '```yaml\nbudget:\u00A0{ tokens: 60 }\n```\n' });
    assert.ok((await project.call('boot')).tokens <= 60);
  });
});
