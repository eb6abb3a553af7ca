import fc from 'fast-check';
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { answersIn, GUESS } from '../../src/core/memory/answers';
import { search } from '../../src/core/memory/search';
import { SegmentBuilder, segmentIn } from '../../src/core/memory/segment';
import { IndexFiles } from '../../src/io/memory/index-files';
import { openProject } from '../../src/io/project';
import { claudeRows } from '../record/transcripts';
import { Sessions } from './sessions';

const pageOf = (text) => ({ at: '2026-01-01', source: 'archive', parts: [{ text }] }) as const;

describe('search', () => {
  const entries = [
    'Use SQLite for the cache',
    'Cached the thumbnails',
    'The café is closed',
    '決済の画面を直した',
    'Use port 9191',
    'Use port 9192',
    'Налоги считает `roundFareCents`',
  ];
  const builder = new SegmentBuilder();
  for (const text of entries) builder.add(pageOf(text));
  const volumes = [{ segment: segmentIn(builder.build()), wanted: new Uint8Array(entries.length).fill(1) }];
  const best = (query) => answersIn(search(volumes, query, 10), 10).map(({ text }) => text);

  it('ranks by the words that tell, in any ending, spelling or script', () => {
    assert.equal(best('why did we pick sqlite for caching?')[0], entries[0]);
    const only = {
      thumbnial: 1,
      CAFE: 2,
      画面: 3,
      画: 3,
      'port 9192': 5,
      нал: 6,
      'round fare': 6,
      round_fare_cents: 6,
    };
    for (const [query, index] of Object.entries(only)) assert.deepEqual(best(query), [entries[index]], query);
    for (const query of ['zeppelin', '***', 'constructor']) assert.deepEqual(best(query), []);
  });

  it('tells a guess from a statement', () => {
    assert.match(GUESS.example, GUESS.pattern);
    assert.doesNotMatch(GUESS.counter, GUESS.pattern);
  });

  it('holds each owner as it was put last, whatever was merged', async () => {
    const sandbox = new Sessions();
    const project = await openProject(sandbox.root, sandbox.context());
    const step = fc.tuple(fc.nat(5), fc.option(fc.nat(400)), fc.boolean());
    let run = 0;
    fc.assert(
      fc.property(fc.array(step, { maxLength: 14 }), (steps) => {
        const [view, expected] = [`run${run++}`, new Map()];
        let index = new IndexFiles(project, view);
        for (const [at, [owner, pages, saves]] of steps.entries()) {
          const texts = Array.from(
            { length: pages ?? 0 },
            (_, page) => `tram ${owner} ${at} ${page} ${'x'.repeat(400)}`,
          );
          index.put(`o${owner}`, pages === null ? undefined : texts.map(pageOf));
          expected.set(owner, texts);
          if (!saves) continue;
          index.save();
          index = new IndexFiles(project, view);
        }
        const found = index.read((all) => search(all, 'tram', 10_000)).best.map(({ page }) => page.parts[0].text);
        assert.deepEqual(found.sort(), [...expected.values()].flat().sort());
      }),
      { seed: 24, numRuns: 15 },
    );
  });
});

describe('recall of sessions', () => {
  it('gives the sentence that answers, with its date, its thread and how that stands', async () => {
    const shop = new Sessions();
    const filler = Array.from({ length: 12 }, (_, n) => `Step ${n} moved some helpers to another folder.`).join(' ');
    await shop.session('a', 'Why do uploads hang?', `${filler}\n\nUploads hang because the pool is never drained.`);
    const [{ id }] = (await shop.call('threads', { all: true })).threads;
    const [first] = (await shop.show('recall', { query: 'what made uploads hang' })).split('\n');
    assert.match(
      first,
      new RegExp(`^- \\d{4}-\\d\\d-\\d\\d: Uploads hang because the pool is never drained\\. \\(reply, ${id} done\\)$`),
    );
  });

  it('puts a conclusion above a later guess, and a new value above the one that it replaced', async () => {
    const shop = new Sessions();
    await shop.session('a', 'Look at the exporter', 'The exporter times out because the disk is full.');
    await shop.session('b', 'Look at it once more', 'Maybe the exporter times out on DNS.');
    await shop.session('c', 'Set up the gateway port', 'The gateway listens on port 8080.');
    shop.advance(2000);
    await shop.session('d', 'Avoid the clash', 'The gateway listens on port 9090 from today, behind the proxy.');
    assert.match((await shop.recalled('exporter times out'))[0], /disk is full/);
    assert.match((await shop.recalled('gateway port'))[0], /9090/);
  });

  it('finds a session that is still at work, and nothing that a tool printed', async () => {
    const shop = new Sessions();
    await shop.turn(
      'a',
      'List the fares',
      'Listed the fares.',
      claudeRows.tool('1', 'Bash', { command: 'farectl ls' }, 'zeppelin'),
    );
    assert.deepEqual(await shop.recalled('farectl'), ['farectl ls']);
    assert.deepEqual(await shop.recalled('zeppelin'), []);
  });

  it('loses nothing when any file of the index is deleted, cut short or overwritten', async () => {
    const shop = new Sessions();
    await shop.session('a', 'Why do uploads hang?', 'Uploads hang because the pool is never drained.');
    await shop.call('note', { kind: 'decision', text: 'Drain the pool at exit' });
    const before = await shop.recalled('pool');
    assert.equal(before.length, 2);
    const harms = [
      (path) => fs.rmSync(path),
      (path) => fs.truncateSync(path, 9),
      (path) => fs.writeFileSync(path, Buffer.alloc(fs.statSync(path).size)),
    ];
    const files = () => Object.keys(shop.snapshot()).filter((path) => /index.root.(?:search|texts)/.test(path));
    assert.ok(files().length >= 5);
    for (const harm of harms)
      for (const index of files().keys()) {
        harm(`${shop.folder}/${files()[index]}`);
        assert.deepEqual(await shop.recalled('pool'), before);
      }
  });

  it("leaves the index alone at a turn's end, and brings it up to date at the session's", async () => {
    const shop = new Sessions();
    await shop.turn('a', 'Why do uploads hang?', 'The pool is never drained.');
    const indexed = () => shop.holders(/never drained/).filter((path) => path.endsWith('.segment')).length;
    assert.equal(indexed(), 0);
    await shop.send('a', { kind: 'end' });
    assert.equal(indexed(), 1);
  });
});
