import assert from 'node:assert/strict';
import { HANDSHAKE } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { transcribed, turnsOf } from './support';

describe('a prompt that only a hook saw', () => {
  it('is taken back once the transcript has gone past it, unless something came of it', async () => {
    const project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const session = transcribed(project, 'one');
    const requests = () => turnsOf(project, 'one').map(({ request }) => request?.text);
    await session.turn('Round every fare', 'They are rounded.');
    await session.prompt('Add a favicon');
    await session.stop('It is added.');
    await session.prompt('Drop the old table');
    assert.deepEqual(requests(), ['Round every fare', 'Add a favicon', 'Drop the old table']);
    await session.turn('Keep the old table', 'It stays.');
    assert.deepEqual(requests(), ['Round every fare', 'Add a favicon', 'Keep the old table']);
  });
});
