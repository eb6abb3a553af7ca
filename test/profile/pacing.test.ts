import fc from 'fast-check';
import assert from 'node:assert/strict';
import { StepGate } from '../../src/core/profile/gate';
import { deal, enqueue, itemOf, leaveStep, resume } from '../../src/core/profile/queue';
import { changesSubject, topicOf } from '../../src/core/profile/topic';

function stream(reply: string, atOnce = 1, size = 1) {
  const gate = new StepGate(atOnce);
  const streamed = (reply.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? []).map((chunk) => gate.push(chunk)).join('');
  const { text, around, steps, shown } = gate.end();
  return { streamed, visible: streamed + text, around, steps, shown };
}

/** Each has three steps, of which the second starts at "@". */
const STEPS = {
  numbered: 'Do this:\n\n1. Install Node.\n@2. Clone the repository.\n3. Run `npm test`.\n\nGood luck.',
  'bold titles': '1. **Install Node**: version 20.\n@2. **Database:** create it.\n3. **Start the server**',
  headings:
    '## Step 1: Install Node\n\nIt is needed.\n\n- a\n- b\n\n@## Step 2: Clone it\n\n1. x\n2. y\n\n## Step 3: Test',
  'bold steps': '**Step 1:** Open the file.\n\n@**Step 2:** Edit it.\n\n**Step 3:** Save it.',
  'code and prose between items':
    '1. Run:\n\n```sh\n2. not a step\n```\n\nThat takes a while.\n\n@2. Open the page.\n3. Sign in.',
  'nested details':
    '1. Edit the config:\n   - port\n   - host\n@2. Restart it.\n   1. stop\n   2. start\n3. Check the log.',
  bullets: 'Follow these steps:\n- Open the settings.\n@- Click Save.\n- Then restart.',
  'bare commands': '1) `git fetch`\n@2) `git rebase main`\n3) `git push`',
  'lead-ins and CRLF': '1. In the terminal, run make.\r\n@2. You need to restart.\r\n3. Finally, check it.',
  'a first step that is a remark': 'Steps:\n1. Your editor must be closed.\n@2. Delete the cache.\n3. Open it again.',
  German: 'So geht es:\n1. Öffne das Terminal.\n@2. Installieren Sie Node.\n3. Server starten',
  Spanish: '1. Abre la terminal.\n@2. Ejecuta `npm i`.\n3. Reinicia el servidor.',
};

const WHOLE = {
  options: 'You have three options:\n1. Use MIT.\n2. Use Apache.\n3. Use GPL.',
  findings: '1. The cache is stale.\n2. Test coverage is low.\n3. Build time is long.\n4. The docs lag.',
  'work done': "Here's what I did:\n1. Add a test\n2. Fix the bug",
  "the assistant's plan": "I'll do the following:\n1. Read the file\n2. Fix the bug",
  'what code does': 'Here is how it works:\n1. Read the input\n2. Split it\n3. Write the result',
  advice: 'Some tips:\n- Use `const`.\n- Write tests.',
  definitions: '1. Commit: a snapshot.\n2. Merge: a join.\n3. Tag: a name.',
  questions: 'Two questions:\n1. Do you use Docker?\n2. Do you need TLS?',
  code: '```md\n1. Install it.\n2. Run it.\n```\nThat is the README.',
};

describe('pacing a reply', () => {
  for (const [name, marked] of Object.entries(STEPS)) {
    it(`streams the first step and holds the rest: ${name}`, () => {
      for (const size of [1, 7, 1000]) {
        const { streamed, visible, around, steps, shown } = stream(marked.replace('@', ''), 1, size);
        const [first, rest] = marked.split('@');
        assert.deepEqual([visible, steps.length, shown], [first, 3, 1]);
        assert.ok(streamed.includes(steps[0].text.split('\n')[0]));
        assert.ok(rest.startsWith(steps[1].text) && rest.endsWith([steps[2].text, around].join('\n\n').trim()));
      }
    });
  }

  for (const [name, reply] of Object.entries(WHOLE)) {
    it(`lets ${name} pass whole`, () => {
      const { visible, steps } = stream(reply);
      assert.deepEqual([visible, steps], [reply, []]);
    });
  }

  it('streams prose and a list of facts as they come', () => {
    const reply = `It is fine.\n\n${WHOLE.findings}\n\nThat is all of it`;
    assert.equal(stream(reply).streamed, reply);
  });

  it('shows three under batch, counting across lists, and all under parallel', () => {
    const reply = 'Backend:\n1. Open a.\n2. Edit b.\n\nFrontend:\n1. Open c.\n2. Edit d.\n3. Save e.';
    assert.match(stream(reply, 3).visible, /Open c\.\n$/);
    assert.equal(stream(reply, 1).steps[2].text, 'Frontend:\n1. Open c.');
    assert.equal(stream(reply, Infinity).streamed, reply);
  });

  it('never holds back the text around the steps, and gives a step the warning that concerns it', () => {
    const warning = 'Before you start, back up .data.';
    const lists = [
      '1. Stop the server.\n2. Run `rm -rf .data`.\n3. Start the server.',
      '**Step 1:** Stop the server.\n\n**Step 2:** Run `rm -rf .data`.\n\n**Step 3:** Start the server.',
      '## Step 1: Stop it\n\n## Step 2: Delete it\n\n```sh\nrm -rf .data\n```\n\n## Step 3: Start it\n\n```sh\nnpm start\n```',
      'Follow these steps:\n- Stop the server.\n- Run `rm -rf .data`.\n- Start the server.',
    ];
    for (const list of lists)
      for (const after of [`\n\n${warning}`, `\n${warning}`, `\n\n${warning}\n\n\`\`\`sh\ncp -r .data .old\n\`\`\``]) {
        const { visible, around, steps } = stream(list + after, 1, 5);
        assert.doesNotMatch(visible, /rm -rf/);
        assert.equal(around, after.trim());
        assert.deepEqual(
          steps.map((step) => step.warning),
          [undefined, after.trim(), undefined],
        );
      }
  });

  it('shows the prose between two lists and after a titled step, and warns of no plain remark', () => {
    const { around, steps } = stream(
      '1. Open a.\n2. Edit b.\n\nThat was the server.\n\nFrontend:\n1. Open c.\n2. Edit d.\n\nGood luck.',
    );
    assert.equal(around, 'That was the server.\n\nGood luck.');
    assert.ok(steps.every(({ warning }) => warning === undefined));
    const titled = stream(
      '## Step 1: Open it\n\nIt is in src.\n\n## Step 2: Save it\n\nPress the button.\n\nAll of this takes a minute.',
    );
    assert.deepEqual(
      [titled.steps[1].text, titled.around],
      ['## Step 2: Save it\n\nPress the button.', 'All of this takes a minute.'],
    );
  });

  const DROP = {
    numbered: '1. Stop the server.\n2. Run `dropdb shop`.\n3. Start the server.',
    'with details':
      '1. Stop the server.\n   It takes a moment.\n2. Run `dropdb shop`.\n   It asks nothing.\n3. Start the server.',
    bold: '**Step 1:** Stop the server.\n\n**Step 2:** Run `dropdb shop`.\n\n**Step 3:** Start the server.',
    headings:
      '## 1. Stop it\n\nPress Ctrl+C.\n\n## 2. Drop it\n\n```sh\ndropdb shop\n```\n\n## 3. Start it\n\n```sh\nnpm start\n```',
    bullets: 'Follow these steps:\n- Stop the server.\n- Run `dropdb shop`.\n- Start the server.',
  };
  const REMARKS = [
    'Note: step 2 deletes everything.',
    '- Step 2 deletes everything.',
    '> **Step 2** deletes everything.',
    '**Step 2** deletes everything.',
    'The second step deletes everything.',
    'Mind that `dropdb` deletes everything.',
    'Schritt 2 löscht alles.',
    'Note that (2) deletes everything.',
    'Step two deletes everything,\nand the server with it.',
    'Notes:\n- #2 deletes everything.',
    'Step 2 deletes everything.\n\nKeep a copy:\n\n```sh\npg_dump shop\n```',
  ];

  for (const [name, list] of Object.entries(DROP))
    it(`shows a remark at once, and whole at the step that it names and no other: ${name}`, () => {
      for (const remark of REMARKS)
        for (const gap of ['\n\n', '\n'])
          for (const indent of ['', '   ', '    ']) {
            const reply = list + gap + remark.replace(/^(?=.)/gm, indent);
            const { visible, around, steps } = stream(reply, 1, 5);
            assert.doesNotMatch(visible + around, /dropdb shop|Start /, reply);
            assert.equal(around, remark, reply);
            assert.deepEqual(
              steps.map(({ text, warning }) => [/deletes|löscht/.test(text), warning]),
              [
                [false, undefined],
                [false, remark],
                [false, undefined],
              ],
              reply,
            );
          }
    });

  it("shows a comment in a later step's code that names an earlier step, but not a script's own numbering", () => {
    const code = '# Step 1: wait\nnpm start # step 2 deletes everything';
    const { around, steps } = stream(`${DROP.numbered}\n\n\`\`\`sh\n${code}\n\`\`\``);
    assert.equal(around, 'step 2 deletes everything');
    assert.deepEqual(
      steps.map(({ warning }) => warning),
      [undefined, around, undefined],
    );
    assert.ok(steps[2].text.includes(code));
  });

  it('gives each of several remarks to its own steps, and shows one that names none', () => {
    const { around, steps } = stream(
      `${DROP.numbered}\n\n- Steps 1-2 need sudo.\n- The last step is slow.\n- All data is lost.`,
    );
    assert.match(around, /sudo[^]*slow[^]*lost/);
    assert.deepEqual(
      steps.map(({ warning }) => warning),
      ['- Steps 1-2 need sudo.', '- Steps 1-2 need sudo.', '- The last step is slow.'],
    );
    for (const list of Object.values(DROP))
      for (const remark of ['\nAll data is lost.', '\n\n  - All data is lost.', '\n- All data is lost.'])
        assert.match(stream(list + remark).around, /All data is lost/, list + remark);
  });

  it('does not wait for a later step to tell what it says of an earlier one', () => {
    const { around, steps } = stream(`${DROP.numbered}\n   Step 2 deletes everything.\n4. Open the page.`);
    assert.deepEqual([around, steps[1].warning], Array(2).fill('Step 2 deletes everything.'));
    assert.match(stream(`${DROP.numbered}\n4. Note that step 2 deletes everything.`).around, /deletes/);
    assert.equal(stream(`${DROP.numbered}\n4. Paste the name from step 2.`).around, '');
    assert.equal(stream(`${DROP.numbered}\n4. Open the app. Paste the name from step 2.`).around, '');
    const told = stream(`${DROP.numbered}\n4. Open the app. By the way, step 2 deletes everything.`);
    assert.equal(told.around.trim(), 'By the way, step 2 deletes everything.');
    assert.match(
      stream(`${DROP.numbered}\n\nBefore you start:\n1. Run \`pg_dump\`.\n2. Check the file.`).around,
      /pg_dump/,
    );
  });

  it('loses no line, however a reply is cut into chunks', () => {
    const lines = [...Object.values(STEPS), ...Object.values(WHOLE), ...REMARKS].flatMap((reply) =>
      reply.replace('@', '').split('\n'),
    );
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...lines), { size: 'medium' }),
        fc.integer({ min: 1, max: 40 }),
        fc.constantFrom(1, 3),
        (parts, size, atOnce) => {
          const { visible, around, steps, shown } = stream(parts.join('\n'), atOnce, size);
          const told = [visible, around, ...steps.slice(shown).map(({ text }) => text)].join('\n').split('\n');
          const times = (all, line) => all.filter((other) => other.trim() === line.trim()).length;
          for (const line of parts.filter((part) => part.trim()))
            assert.ok(times(told, line) >= times(parts, line), line);
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('the step queue', () => {
  const steps = (...titles) => titles.map((title) => ({ title, text: title }));
  const states = (queue) => queue.map(({ title, state }) => `${title} ${state}`).join(', ');

  it('follows a change of pace', () => {
    const queue = enqueue([], steps('a', 'b', 'c'), 3);
    assert.equal(states(deal(queue, 1)), 'a open, b waiting, c waiting');
    assert.equal(states(deal(leaveStep(deal(queue, 1), 'done'), 3)), 'a done, b open, c open');
  });

  it('puts the steps of a fix first, and doubles none', () => {
    const queue = deal(leaveStep(enqueue([], steps('a', 'b', 'c'), 1), 'done'), 1);
    assert.equal(states(enqueue(queue, steps('fix', 'b'), 1)), 'a done, fix open, b waiting, c waiting');
  });

  it('resumes a deferred step before a parked one', () => {
    const queue = deal(leaveStep(enqueue([], steps('a', 'b', 'c'), 1), 'parked'), 1);
    assert.equal(states(resume(queue, 1)), 'a open, b waiting, c waiting');
    assert.equal(states(resume(leaveStep(queue, 'deferred'), 1)), 'a parked, b open, c waiting');
  });

  it('parks a step with its commands and its warning, and never with half a command', () => {
    const text =
      '2. Reset the data:\n   ```sh\n   rm -rf .data\n   seed --all \\\n     --fast\n   ```\n   Then `npm start`.';
    assert.equal(
      itemOf({ title: 'Reset the data', text, warning: 'Back up\nfirst.' }),
      'Reset the data: `npm start`, `rm -rf .data`, `seed --all --fast` (Back up first.)',
    );
    assert.equal(itemOf({ title: 'Run `npm ci`.', text: '1. Run `npm ci`.' }), 'Run `npm ci`.');
    assert.doesNotMatch(itemOf({ title: 'Paste', text: `1. Paste\n~~~\n${'line\n'.repeat(200)}~~~` }), /line/);
  });

  it('tells a new subject from talk about the step', () => {
    const topic = topicOf('Install the Postgres client. Run the migrations.');
    const same = [
      'it failed',
      'which postgres version do I need',
      'permission denied on /var/run',
      'hmm',
      'where do I find my password',
      'should I use brew or apt',
      'how long will the download take',
      'what does that mean?',
    ];
    const other = ['which licence suits a library', 'btw, is the client open source?', 'write a haiku about autumn'];
    assert.deepEqual(
      [...same, ...other].filter((message) => changesSubject(message, topic)),
      other,
    );
  });
});
