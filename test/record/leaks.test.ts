import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { HANDSHAKE } from '../assistants/support';
import { Sandbox } from '../support/sandbox';
import { driven } from '../threads/support';
import { storedIn, transcribed } from './support';
import { claudeRows } from './transcripts';

const todos = (id, ...steps) =>
  claudeRows.tool(id, 'TodoWrite', { todos: steps.map((content) => ({ content, status: 'pending' })) }, 'ok');

describe('what the record never holds', () => {
  let project;
  beforeEach(() => (project = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE })));
  /** After everything that reads the record and writes something. */
  async function stored(where = project) {
    await where.call('boot');
    await where.call('review');
    await where.call('recall', { query: 'fares' });
    await where.call('handover', { write: true });
    return storedIn(where);
  }

  it('is text in private tags, closed or not', async () => {
    const session = transcribed(project, 'a');
    await session.turn(
      'Round the fares <private>for Zebulon</private> to cents',
      'Done <PRIVATE>for\nZebulon</PRIVATE>.',
    );
    await session.turn('Always round up. <private>Never tell Zebulon.', 'Noted.');
    const all = await stored();
    assert.match(all, /Round the fares.*to cents/);
    assert.doesNotMatch(all, /Zebulon/);
  });

  it('is a private name that the assistant repeats without the tags', async () => {
    const session = transcribed(project, 'a');
    const call = claudeRows.tool('1', 'Bash', { command: 'npm test -- Zebulon' }, 'Error: no 4411-07', {
      is_error: true,
    });
    await session.turn(
      'Fix the Stripe invoice <private>Never mail Zebulon Quist at Stripe. His number is 4411-07</private>',
      "Zebulon Quist's Stripe invoice is fixed. Never mind the number.",
      ...call,
    );
    const all = await stored();
    assert.match(all, /Stripe invoice is fixed. Never mind the number/);
    assert.doesNotMatch(all, /Zebulon|Quist|4411-07/);
  });

  it('is the summary of a conversation that had private text', async () => {
    const session = transcribed(project, 'a');
    const summary = (text) => ({ ...claudeRows.user(text), isCompactSummary: true });
    await session.turn('Round the fares', 'Done.', summary('The fares were rounded.'));
    await session.turn('Add tax <private>for the angry client</private>', 'Done.', summary('The client is angry.'));
    const all = await stored();
    assert.match(all, /The fares were rounded/);
    assert.doesNotMatch(all, /angry/);
  });

  it("is a private name in a real hook's report", () => {
    for (const fields of [
      { hook_event_name: 'UserPromptSubmit', prompt: 'Always round up <private>for Zebulon</private>' },
      { hook_event_name: 'Stop', last_assistant_message: 'I round up for Zebulon.' },
    ])
      project.cli(['hook', 'claude'], { input: JSON.stringify({ session_id: 'a', cwd: project.root, ...fields }) });
    assert.match(storedIn(project), /I round up for/);
    assert.doesNotMatch(storedIn(project), /Zebulon/);
  });

  for (const turns of [
    ['Log in', 'What is the password?', 'one moment, please', 'Take your time.', 'Zebulon-77!'],
    ['Log in', 'What is the password?', 'swordfish', 'Authentication failed.', 'zebulon'],
    ['Log in', 'What is the password?', 'zebulon.rules', 'I am in with zebulon.rules.'],
    ['Log in', 'What is the password?', 'ZEBULON_RULES'],
    ['Log in', 'What is the password?', '/zebulon'],
    ['Log in with DB_PASSWORD=zebulon', 'I am in with zebulon.'],
    ['Log in', 'Which user and password?', 'ana\nzebulon'],
    ['Log in', 'sudo needs your password.', 'it is zebulon, and always use the staging server'],
    ['I will send the password next', 'Go ahead.', 'Zebulon-77!'],
  ])
    it(`is the password in ${JSON.stringify(turns)}`, async () => {
      const session = transcribed(project, 'a');
      for (let at = 0; at < turns.length; at += 2) await session.turn(turns[at], turns[at + 1] ?? 'I am in.');
      await session.turn('commit', 'Made the commit.');
      const all = await stored();
      assert.match(all, /Made the commit/);
      assert.doesNotMatch(all, /zebulon/i);
    });

  it('is private text that a note, a summary or a rule repeats', async () => {
    await project.call('note', { kind: 'task', text: 'Call <private>Zebulon</private> about the fares' });
    await project.call('rule add', { text: 'Always round up <private>for Zebulon</private>' });
    await project.call('close', { summary: 'Rounded the fares <private>for Zebulon</private>' });
    assert.match(project.read(), /Call about the fares/);
    assert.doesNotMatch(storedIn(project) + project.read(), /Zebulon/);
  });

  it('is a password that answers a question, or is used afterwards', async () => {
    const session = transcribed(project, 'a');
    await session.turn('Load the fares into the database', 'What is the password of the database?');
    const call = claudeRows.tool(
      '1',
      'Bash',
      { command: './load fares tr0ub4dor-horse' },
      'Error: tr0ub4dor-horse was refused',
      { is_error: true },
    );
    await session.turn('tr0ub4dor-horse', 'The server refused tr0ub4dor-horse.', ...call);
    const all = await stored();
    assert.match(all, /The server refused/);
    assert.doesNotMatch(all, /tr0ub4dor/);
  });

  it('is an answered password inside other signs, or in a note of the assistant', async () => {
    const session = transcribed(project, 'a');
    await session.turn('Load the fares', 'What is the password?');
    await session.prompt('ana:zebulon');
    await project.call('note', { kind: 'task', text: 'Log in with zebulon' }, { actor: 'claude' });
    await session.stop('Tried _zebulon_, [zebulon], zebulon/ana, ‘zebulon’ and x?p=zebulon&a=zebulon. Is it zebulon?');
    assert.match(project.read(), /Log in with .*redacted/);
    assert.doesNotMatch((await stored()) + project.read(), /zebulon/);
  });

  it('is a password that was named once, and is then repeated alone', async () => {
    const call = claudeRows.tool(
      '1',
      'Bash',
      { command: './load --password quist42' },
      'Exit code 1\nError: quist42 was refused',
      {
        is_error: true,
      },
    );
    await transcribed(project, 'a').turn(
      'The password is Zebulon77, or else DB_PASSWORD=postgres. Load the fares.',
      'I reached postgres using Zebulon77, and not quist42.',
      ...call,
    );
    const all = await stored();
    assert.match(all, /I reached postgres using/);
    assert.doesNotMatch(all, /Zebulon77|quist42/);
  });

  it("is not the project's name, where that serves as a password too", async () => {
    const call = claudeRows.tool('1', 'Bash', { command: 'PGPASSWORD=tramway make migrate' });
    await transcribed(project, 'a').turn(
      'Use DB_USER=ferry and DB_PASSWORD=ferry',
      'I migrated ferry and tramway.',
      ...call,
    );
    assert.match(await stored(), /I migrated ferry and tramway/);
  });

  it("is a password given to a tool's question, which the turn's report repeats", async () => {
    const question = 'What is the password?';
    const [call, result] = claudeRows.tool('1', 'AskUserQuestion', { questions: [{ question }] }, 'Answered.');
    const answered = { ...result, toolUseResult: { answers: { [question]: 'zebulon' } } };
    await transcribed(project, 'a').turn('Load the fares', 'I loaded them with zebulon.', call, answered);
    const all = await stored();
    assert.match(all, /I loaded them with/);
    assert.doesNotMatch(all, /zebulon/);
  });

  it('is a password in a command that only a hook brought', async () => {
    const session = driven(project, 'a', { by: 'cursor' });
    await session.prompt('Load the fares');
    await session.send({
      kind: 'tool',
      files: [],
      keepsRun: true,
      ran: { command: './load --password quist42', output: '' },
    });
    await session.stop('I loaded them with quist42.');
    assert.match(storedIn(project), /I loaded them with/);
    assert.doesNotMatch(storedIn(project), /quist42/);
  });

  it('is a password from a turn that a fork repeats', async () => {
    const [first, fork] = ['a', 'b'].map((id) => transcribed(project, id));
    await first.turn('Load the fares', 'What is the password?');
    await first.turn('zebulon', 'I am in.');
    fs.copyFileSync(first.path, fork.path);
    await fork.turn('Load the taxes too', 'I loaded the taxes with zebulon.');
    const all = await stored();
    assert.match(all, /I loaded the taxes with/);
    assert.doesNotMatch(all, /zebulon/);
  });

  it('is a message that can only be a password, though nobody was heard to ask', async () => {
    await transcribed(project, 'a').turn('Zebulon-77!', 'I am in.');
    assert.doesNotMatch(await stored(), /zebulon/i);
  });

  it('is a passphrase of ordinary words, or a password that was only hinted at', async () => {
    const session = transcribed(project, 'a');
    await session.turn('Load the fares into the database', 'What is the passphrase of the key?');
    await session.turn('correct zebulon battery staple', 'I cannot go on without the database password.');
    await session.turn('Kq7vTz91mXp4', 'The fares are loaded with Kq7vTz91mXp4, and the password is in no file.');
    await session.turn('commit', 'Made the commit.');
    const all = await stored();
    assert.match(all, /Made the commit/);
    assert.doesNotMatch(all, /zebulon|Kq7vTz91mXp4/);
  });

  it('is a turn during which capture was off, even after it is on again', async () => {
    const session = transcribed(project, 'a');
    project.env.HANDSHAKE_CAPTURE = 'off';
    await session.turn('Never use the Zebulon library.', 'I will leave Zebulon out.');
    delete project.env.HANDSHAKE_CAPTURE;
    await session.turn('Round the fares', 'Rounded.');
    const all = await stored();
    assert.match(all, /Round the fares/);
    assert.doesNotMatch(all, /Zebulon/);
  });

  it('is a to-do step from a turn with capture off, though the older steps stay', async () => {
    const session = transcribed(project, 'a');
    await session.turn('Round the fares', 'Begun.', ...todos('1', 'Round the night fares'));
    project.env.HANDSHAKE_CAPTURE = 'off';
    await session.turn('And write to Zebulon', 'Later.', ...todos('2', 'Round the night fares', 'Write to Zebulon'));
    delete project.env.HANDSHAKE_CAPTURE;
    await session.turn('Go on', 'Soon.', ...todos('3', 'Round the night fares', 'Write to Zebulon', 'Print them'));
    assert.match((await project.call('handover')).context, /Round the night fares\n.*Print them/);
    assert.doesNotMatch(await stored(), /Zebulon/);
  });

  it('is a forgotten to-do step that the session lists again', async () => {
    const session = transcribed(project, 'a');
    await session.turn('Write the offer', 'Begun.', ...todos('1', 'Write to Zebulon'));
    await project.call('forget', { session: 'a' });
    await session.turn('Round the fares', 'Soon.', ...todos('2', 'Write to Zebulon', 'Round the night fares'));
    const all = await stored();
    assert.match(all, /Round the night fares/);
    assert.doesNotMatch(all, /Zebulon/);
  });

  it('is a forgotten session that a fork repeats', async () => {
    const first = transcribed(project, 'a');
    await first.turn('Write the offer for Zebulon', 'The offer for Zebulon is ready.');
    await project.call('forget', { session: 'a', yes: true });
    const fork = transcribed(project, 'b');
    fs.copyFileSync(first.path, fork.path);
    await fork.turn('Round the fares', 'Rounded.');
    const all = await stored();
    assert.match(all, /Round the fares/);
    assert.doesNotMatch(all, /Zebulon/);
  });

  it('is what a session said in another project', async () => {
    const other = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const there = transcribed(other, 'a');
    await there.turn('Write the offer for Zebulon', 'The offer for Zebulon is ready.');
    const here = transcribed(project, 'a');
    fs.copyFileSync(there.path, here.path);
    await here.turn('Round the fares', 'Rounded.');
    const all = await stored();
    assert.match(all, /Round the fares/);
    assert.doesNotMatch(all, /Zebulon/);
  });

  it('is the report or the to-do list of a turn that began in another project and ended here', async () => {
    const other = new Sandbox({ 'HANDSHAKE.md': HANDSHAKE });
    const here = transcribed(project, 'a');
    const report = 'The library is ready for the offer to Zebulon.';
    here.add({ ...claudeRows.user('Update the library for Zebulon'), cwd: other.root });
    here.add(...todos('1', 'Write to Zebulon'), claudeRows.reply(report));
    await here.edit('src/fares.js', 'export const fare = 3;\n');
    await here.stop(report);
    await here.turn('Round the fares', 'Not yet.', ...todos('2', 'Write to Zebulon', 'Round the night fares'));
    const all = await stored();
    assert.match(all, /Round the night fares/);
    assert.doesNotMatch(all, /Zebulon/);
  });
});
