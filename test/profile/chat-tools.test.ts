import assert from 'node:assert/strict';
import { toolCall } from '../../src/core/record/tool-call';
import { commonCall } from '../../src/extension/chat/tool-names';

describe("a call of the editor's tools", () => {
  const read = (name, given) => {
    const { tool, input } = commonCall(name, given);
    return toolCall(tool, input);
  };

  it('shows the guards the files that Copilot would edit, and none that it only reads', () => {
    const file = { filePath: 'db/001.sql' };
    for (const [name, input] of Object.entries({
      copilot_createFile: file,
      copilot_replaceString: file,
      copilot_insertEdit: file,
      copilot_editNotebook: file,
      copilot_multiReplaceString: { replacements: [file] },
      copilot_applyPatch: { input: '*** Begin Patch\n*** Update File: db/001.sql\n*** End Patch' },
    }))
      assert.deepEqual(read(name, input)?.files, ['db/001.sql'], name);
    assert.equal(read('copilot_readFile', file), undefined);
  });

  it("shows them a task's command", () => {
    const input = { workspaceFolder: '/shop', task: { command: 'npm', args: ['install', 'left-pad'] } };
    assert.deepEqual(read('create_and_run_task', input), {
      files: [],
      command: 'npm install left-pad',
      folder: '/shop',
    });
  });
});
