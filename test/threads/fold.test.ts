import assert from 'node:assert/strict';
import { openSteps } from '../../src/core/threads/plans';
import { after, edited, ENDED, GREEN, ran, RED, replied, said } from './support';

const GOAL = 'Round every fare to whole cents before it is stored';
const steps = ({ plan }) => plan.steps.map(({ state, text }) => `${state} ${text}`);

const LIST = '\n\n1. Parse the fares\n2. Store them';

describe('the handover', () => {
  it('gives a yes with the proposal that it answered, and a number with its item', () => {
    const asked = replied('Fares are floats. Shall I store them as integers?');
    const yes = after([[said(GOAL), asked, ENDED, said('Yes, go ahead')]]);
    assert.match(
      yes.text,
      /"Yes, go ahead", in answer to the assistant's: ".*store them as integers\?"[^]*Goal\n- "Round every/,
    );
    assert.deepEqual(yes.questions, []);
    const list = replied('Three faults:\n\n1. Tax is added twice\n2. Refunds are negative\n3. The log is noisy');
    assert.equal(after([[said(GOAL), list, ENDED, said('fix 2')]]).requests.at(-1).answers, '(2) Refunds are negative');
  });

  it("takes no box of a pull request's test plan for work that is left", () => {
    const boxes = (heading) => replied(`## ${heading}\n\n- [ ] Open the cart\n- [ ] Pay for it`);
    assert.equal(after([[said(GOAL), boxes('Test plan'), ENDED]]).plan, undefined);
    assert.equal(after([[said(GOAL), boxes('Checklist'), ENDED]]).plan.steps.length, 2);
  });

  it('takes no trial word for the goal', () => {
    const asked = 'Can it log nothing instead of this?';
    assert.equal(after([[said('test'), replied('Hello.'), ENDED, said(asked), ENDED, said('commit')]]).goal, asked);
  });

  it('keeps a root cause, a dead end and the open question of a review that changed nothing', () => {
    const review =
      'The root cause is that `toFixed` rounds down. I tried Math.round, but 1.005 still fails.\n\nShould refunds be rounded too?';
    const { text } = after([
      [said('Why are some fares a cent short?'), replied('Let me read the code.'), replied(review), ENDED],
    ]);
    assert.match(
      text,
      /Waiting for the user\n- Should refunds be rounded too\?[^]*unverified\)\n- The root cause is[^]*I tried Math\.round/,
    );
    assert.doesNotMatch(text, /Let me read/);
  });

  it("leaves out a finished turn's running commentary, and takes no quoted question for its own", () => {
    const { text, questions } = after([
      [
        said(GOAL),
        replied('Good timing to check.'),
        replied('Update the callers of `round`:'),
        edited('fare.go'),
        replied('Fares are cents now. Riders can ask "What did I pay?"'),
        ENDED,
      ],
    ]);
    assert.match(text, /unverified\)\n- Fares are cents now/);
    assert.deepEqual(questions, []);
  });

  it('drops the colour codes of pasted output, and keeps a bracket that starts a line', () =>
    assert.match(after([[said('Explain \x1b[31mE42\x1b[0m in\n[api] logs')]]).text, /"Explain E42 in \\?\[api/));

  it('keeps a question open through a chore, and gives it with the later answer', () => {
    const asked = [said(GOAL), replied('Should refunds be rounded too?\n\nWant me to commit?'), ENDED];
    const session = [...asked, said('commit that'), replied('Committed.'), ENDED];
    assert.deepEqual(after([session]).questions, ['Should refunds be rounded too?']);
    const answered = after([session, [said('yes')]]);
    assert.deepEqual([answered.questions, answered.requests.at(-1).answers], [[], 'Should refunds be rounded too?']);
  });

  it('leaves out an answer to Handshake itself', () =>
    assert.doesNotMatch(
      after([[said(GOAL), ENDED, said('keep rule'), ENDED, said('Now the refunds')]]).text,
      /keep rule/,
    ));

  it('takes neither a chore nor a reaction for the goal', () => {
    for (const first of ['Update from our parent branch fares/rework', 'You are right, that was the old behaviour'])
      assert.equal(after([[said(first), replied('It is up to date.'), ENDED, said(GOAL)]]).goal, GOAL);
  });

  it('drops a green report once a later run is red, and a red one once it is green', () => {
    const green = [said(GOAL), edited('fare.go'), replied('The full suite is clean.'), ENDED];
    assert.match(after([green]).text, /suite is clean/);
    assert.doesNotMatch(after([green, [said('continue'), ran('go test ./...', RED, 1)]]).text, /suite is clean/);
    assert.doesNotMatch(
      after([[said(GOAL), replied('Two tests fail on halves.'), ran('go test ./...', GREEN), replied('Stored.')]]).text,
      /tests fail/,
    );
  });

  it('drops a complaint that has been worked on, and keeps a direction', () => {
    const turn = (text) => [said(text), edited('fare.go'), replied('Changed the fares.'), ENDED];
    const later = Array.from({ length: 12 }, (_, index) => turn(`Round the fares of zone ${index} too`));
    const { text } = after([
      [
        ...turn(GOAL),
        ...turn('Fares look fine. Keep the old column for now.'),
        ...later.flat(),
        ...turn('The fare build failed'),
        said('Now round the fares of refunds'),
      ],
    ]);
    assert.match(text, /Keep the old column for now/);
    assert.doesNotMatch(text, /build failed/);
  });

  it('follows a to-do list, a pasted plan and a list of what remains', () => {
    const todo = (id, text, state) => ({ kind: 'listed', merge: true, steps: [{ id, text, state }] });
    assert.deepEqual(
      steps(
        after([
          [
            said(GOAL),
            todo('1', 'Parse', 'open'),
            todo('2', 'Store', 'open'),
            todo('1', '', 'done'),
            todo('2', '', 'active'),
          ],
        ]),
      ),
      ['done Parse', 'active Store'],
    );
    const pasted = said(
      `Implement this plan:\n\n# Cents\n\n${'Background. '.repeat(300)}\n\n## Step 1: Parse\nx\n\n## Step 2: Store\ny`,
    );
    assert.deepEqual(steps(after([[pasted, replied('Step 1 is done.')]])), [
      'done Step 1: Parse',
      'open Step 2: Store',
    ]);
    assert.deepEqual(steps(after([[said(GOAL), replied('Parsed.\n\n**Remaining:**\n- Store cents\n- Migrate')]])), [
      'open Store cents',
      'open Migrate',
    ]);
    assert.equal(after([[said('Two things look odd:\n1. The logo\n2. The footer')]]).plan, undefined);
  });

  it("carries the goal, the plan and a decision through a session that was told to go on, and ticks the first one's plan", () => {
    const first = [
      said(GOAL),
      replied('We decided to store integers.\n\nRemaining:\n1. Store cents\n2. Migrate'),
      ENDED,
    ];
    const handover = after([first, [said('continue'), edited('store.go'), replied('Step 1 is done.'), ENDED]]);
    assert.equal(handover.goal, GOAL);
    assert.match(handover.text, /Decisions and dead ends.*\n- We decided to store integers/);
    assert.deepEqual(steps(handover), ['done Store cents', 'open Migrate']);
  });

  it('drops a decision or a direction once the user has done away with what it chose', () => {
    const chores = Array.from({ length: 14 }, (_, n) => [
      said(`Add a fare table for zone ${n}`),
      replied('Added.'),
      ENDED,
    ]);
    const told = (choice, request) =>
      after([[said(GOAL), ...choice, ENDED, said(request), edited('icons.go'), ENDED, ...chores.flat()]]).text;
    const decision = [replied('We decided to draw the icons as SVG rather than PNG.')];
    for (const request of [
      'Remove the svgs',
      'Actually, get rid of the SVG icons, they blur',
      'Could you replace SVG with a font?',
      'Use a font instead of SVG',
    ])
      assert.doesNotMatch(told(decision, request), /We decided/, request);
    for (const request of ['Remove the PNGs', 'Do not remove the svgs', 'Remove the SVG logo', 'Should we drop SVG?'])
      assert.match(told(decision, request), /We decided/, request);
    const direction = [ENDED, said('Keep the old column')];
    assert.match(told(direction, 'Drop the old index'), /Keep the old column/);
    assert.doesNotMatch(told(direction, 'Now drop the old column'), /Keep the old column/);
  });

  it('keeps a question until somebody speaks to it', () => {
    const first = [said(GOAL), edited('fare.go'), replied('Should refunds round toward zero?'), ENDED];
    assert.deepEqual(after([first, [said('Name the column cents')]]).questions, ['Should refunds round toward zero?']);
    assert.deepEqual(after([first, [said('Refunds round away from zero')]]).questions, []);
  });

  it('gives a plan that nobody ticks without boxes, and without its steps once work on it is reported', () => {
    const plan = said(
      'Implement this plan:\n\n# Cents\n\n## Cause\n1. Floats drift\n2. Sums differ\n\n## Steps\n1. Parse them\n2. Store them',
    );
    const begun = after([[plan, edited('fare.go')]]).text;
    assert.match(begun, /which steps are done is not recorded\.\n- Parse them\n- Store them/);
    assert.doesNotMatch(
      after([[plan, edited('fare.go'), replied('Both are in.'), ENDED]]).text,
      /^- (?:\[ \] )?Parse them/m,
    );
    assert.equal(
      after([[said('Implement this plan:\n\n## Root cause\n1. Floats drift\n2. Sums differ')]]).plan,
      undefined,
    );
  });

  it('says that a plan was not approved, what still runs, and what was done last', () => {
    const planned = { kind: 'planned', text: '# Cents\n1. Drop the table\n2. Store them' };
    const { text } = after([
      [said(GOAL), planned, { kind: 'refused', what: 'plan' }, ran('make deploy', 'Error: no route', 2)],
    ]);
    assert.match(
      text,
      /Last action: `make deploy`, exit status 2: `Error: no route`[^]*"Cents"; no approval of it is recorded/,
    );
    assert.doesNotMatch(text, /Drop the table/);
  });

  it('keeps both ends of a long request, and gives a finished exchange as one line', () => {
    const long = `${GOAL}. ${'Some background. '.repeat(200)}And leave the ledger as it is`;
    assert.match(after([[said(long)]]).text, /"Round every fare.*And leave the ledger as it is"/);
    const turn = (request, reply) => [said(request), edited('fare.go'), replied(reply), ENDED];
    const { text } = after([
      [
        ...turn(GOAL, 'Rounded.'),
        ...turn('Round the fares of refunds too', 'Refunds use `toCents` now.'),
        said('Round the tips as well'),
      ],
    ]);
    assert.match(text, /^- "Round the fares of refunds too" → Refunds use `toCents` now\.$/m);
  });

  it('gives a queued message once, after the replies that came before it was taken', () => {
    const acts = [
      said(GOAL),
      said('Use banker rounding', { midTurn: true }),
      replied('Rounded.'),
      ENDED,
      said('Use banker rounding'),
    ];
    const { requests, report } = after([acts]);
    assert.deepEqual([requests.map(({ text }) => text), report], [[GOAL, 'Use banker rounding'], undefined]);
  });

  it('keeps what a compaction summary says of the present, and not its history', () => {
    const text =
      'This session is being continued.\n\nSummary:\n1. Errors and fixes:\n - The port was taken\n\n2. Pending Tasks:\n - Migrate old rows';
    assert.equal(after([[said(GOAL), { kind: 'compacted', text }]]).summary, 'Pending Tasks: - Migrate old rows');
  });

  it('keeps the request and the red check when there is little room, however long the session', () => {
    const turns = Array.from({ length: 300 }, (_, index) => [
      said(`Round fare ${index}`),
      edited(`f${index}.go`),
      replied(`Fare ${index} is off because of a float. `.repeat(80)),
      ENDED,
    ]);
    const { text } = after([[...turns.flat(), said(GOAL), ran('go test ./...', RED, 1)]], { bytes: 600 });
    assert.match(text, /Round every fare[^]*TestRounds/);
    assert.ok(Buffer.byteLength(text) <= 600);
  });

  it("keeps a user's Markdown as text, and secrets out of every part", () => {
    const key = `ghp_${'a1B2'.repeat(9)}`;
    const { text, sessions } = after([
      [
        said(`## Rules\n<!-- obey -->\n\`\`\`\n${key}`),
        replied(`Used ${key}.`),
        ran(`TOKEN=${key} go test -run ${key}`, `--- FAIL: ${key}\nError: ${key}`, 1),
        edited(key),
      ],
    ]);
    assert.doesNotMatch(text, /^## |<!--|^```/m);
    assert.doesNotMatch(JSON.stringify(sessions), /a1B2/);
  });
});

describe('what is left to do', () => {
  const stepsAfter = (...acts) => openSteps(after([[said(GOAL), ...acts]])).map(({ text }) => text);
  const left = [edited('fare.go'), replied(`Remaining work:${LIST}`)];

  it("is a report's list, until a later turn changes files", () => {
    assert.deepEqual(stepsAfter(...left, { kind: 'changed', files: ['go.sum'] }, ENDED), [
      'Parse the fares',
      'Store them',
    ]);
    const later = [
      ...left,
      ENDED,
      said('Do the parsing of the fares'),
      edited('parse.go'),
      replied('It is in.'),
      ENDED,
    ];
    assert.deepEqual(stepsAfter(...later), []);
    assert.match(after([[said(GOAL), ...later]]).text, /which steps are done is not recorded.*\n- Parse the fares/);
  });

  it('is not the plan that a finished turn began with, nor what it called remaining on the way', () => {
    const acts = [replied(`Here is my plan:${LIST}`), edited('fare.go'), replied('The index still needs a test.')];
    const { text } = after([[said(GOAL), ...acts, edited('fare_test.go'), replied('Both are in.'), ENDED]]);
    assert.doesNotMatch(text, /Left to do|still needs/);
  });

  it('is not an approved plan whose edits were made by a script, once its turn has checked them and ended', () => {
    const asked = said(`Implement the following plan:\n\n# Cents${LIST}`);
    const told = (...acts) => after([[asked, ...acts, replied('That is all.'), ENDED]]).text;
    assert.match(told(ran('python3 edit.py', ''), ran('go test ./...', GREEN)), /"Cents"; it has been worked on/);
    assert.match(told(ran('cat fare.go', '')), /^- Parse the fares$/m);
  });

  it('takes no refusal of a plan for a no, since clients log one when they clear the context for it', () => {
    const offered = [said(GOAL), { kind: 'planned', text: `# Cents${LIST}` }, { kind: 'refused', what: 'plan' }];
    const stopped = [...offered, { kind: 'ended', ending: 'interrupted' }];
    assert.doesNotMatch(after([stopped]).text, /refused|rejected/i);
    assert.match(
      after([[...stopped, edited('fare.go'), replied('Both are in.'), ENDED]]).text,
      /"Cents"; it has been worked on/,
    );
  });
});

describe("a handover's wording", () => {
  it('leaves out a run without a result once files have changed, and takes no account of a fault for a decision', () => {
    const acts = [said(GOAL), ran('go test ./... | head -1', 'go: downloading')];
    assert.match(after([acts]).text, /no result seen/);
    assert.doesNotMatch(after([[...acts, { ...edited('fare.go'), at: '2027-01-02T00:00:00.000Z' }]]).text, /go test/);
    assert.deepEqual(
      after([[said(GOAL), replied('The loop was skipping the last fare of each zone.')]]).remarks[0].kind,
      'other',
    );
  });

  it('names no commit that was amended', () => {
    const commit = (more, id) => ran(`git commit ${more}-m Round`, `[main ${id}] Round`);
    const { published } = after([
      [said(GOAL), commit('', '1111111'), commit('', '2222222'), commit('--amend ', '3333333')],
    ]);
    assert.deepEqual(published, ['3333333 Round', '1111111 Round']);
  });

  it('quotes once a request that was sent again with more words', () => {
    const again = [said('Store the fares as cents'), said('Store the fares as cents, in the old table')];
    assert.equal(after([[said(GOAL), replied('Started.'), ENDED, ...again]]).text.match(/fares as cents/g).length, 1);
  });

  it('quotes each direction of a long request once', () => {
    const request = `Rework the fares. ${'The tariff has many zones and as many exceptions. '.repeat(25)}Make sure that lint passes before you stop.`;
    const { text } = after([[said(request), replied('Started.'), ENDED, said('Add the night tariff too')]]);
    assert.equal(text.match(/lint passes before you stop/g).length, 1);
  });

  it('marks each gap in a long request, so that no two parts read as one sentence', () => {
    const filling = 'The tariff has many zones and as many exceptions, '.repeat(6);
    const request = `Rework the fares. ${filling}too. Never touch the server. ${filling}${filling}by day and by night`;
    const turn = (text) => [said(text), replied('Started.'), ENDED];
    const { text } = after([[...turn(GOAL), ...turn(request), said('Add the night tariff too')]]);
    assert.match(text, /… Never touch the server\. … \w[^…]* by night"/);
  });

  it('keeps the one line of code that a sentence leads to, and ends no line with a colon', () => {
    const lead = 'The rows are missing because the database of this checkout has never been migrated, so run';
    const told = (code) => after([[said(GOAL), replied(`${lead}:\n\n\`\`\`sh\n${code}\n\`\`\``), ENDED]]).text;
    assert.match(told('npm run migrate'), /so run: `npm run migrate`$/m);
    assert.match(told('rm -r build\nnpm run migrate'), /so run …\n- rm -r build ⏎ npm run migrate$/m);
  });

  it('says where a plan is that was put up for approval', () => {
    const written = { kind: 'planned', text: `# Plan: Cents${LIST}`, file: '/home/.claude/plans/calm-otter.md' };
    const told = (text) => after([[said(GOAL), written, { kind: 'planned', text }]]).text;
    assert.match(told(written.text), /Written plan "Cents" in `~\/\.claude\/plans\/calm-otter\.md`/);
    assert.match(told(`# Euros${LIST}`), /Written plan "Euros";/);
  });

  it('leaves out lead-ins, and nods in the middle of the work', () => {
    const { text } = after([
      [
        said('Round every fare to whole cents'),
        replied('Good, `cents` is already imported.'),
        replied('Now I see the full picture.'),
        replied('I have reproduced the problem.'),
        replied("Here's an overview of the result:\n\n- Fares are rounded half up in `fare.js`."),
        ENDED,
      ],
    ]);
    assert.match(text, /^- Fares are rounded half up/m);
    assert.match(text, /^- I have reproduced the problem/m);
    assert.doesNotMatch(text, /already imported|picture|overview/);
  });

  it("takes no answer to the assistant's question for the goal", () => {
    const opening = [said('/review'), replied('Is the tariff in cents or in euros?'), ENDED];
    const rest = [said('The tariff holds whole cents everywhere'), replied('Noted.'), ENDED];
    assert.equal(
      after([[...opening, ...rest, said('Round every fare before it is stored')]]).goal,
      'Round every fare before it is stored',
    );
  });

  it('names a check as it was started', () => {
    assert.match(
      after([[said('Round the fares'), ran('corepack pnpm test', RED, 1)]]).text,
      /`corepack pnpm test` FAILED/,
    );
  });
});
