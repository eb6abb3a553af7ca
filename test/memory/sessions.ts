import * as fs from 'node:fs';
import { join } from 'node:path';
import { locate } from '../../src/io/location';
import { isCrewFile } from '../../src/io/project';
import { handle } from '../../src/operations/session/pipeline';
import { claudeRows, jsonLines } from '../record/transcripts';
import { Sandbox } from '../support/sandbox';

/** A project with a handshake, and sessions of Claude Code that write a transcript and may send their events. */
export class Sessions extends Sandbox {
  constructor(files = {}) {
    super({ 'HANDSHAKE.md': '---\nhandshake: crew\n---\n\n# Shop\n\n## Identity\n\nA shop.\n', ...files });
    this.clock = new Date(Date.now() - 30 * 86_400_000);
  }

  transcript(session) {
    const folder = join(this.home, '.claude', 'projects', this.root.replace(/[^a-z0-9]/gi, '-'));
    fs.mkdirSync(folder, { recursive: true });
    return join(folder, `${session}.jsonl`);
  }

  async send(session, event) {
    const opens = event.kind === 'start' || event.kind === 'prompt';
    const client = { hears: opens, boots: opens, showsLine: true, asks: () => true };
    const whole = { agent: 'claude', session, transcript: this.transcript(session), ...event };
    const reply = await handle(whole, client, locate(this.root, isCrewFile), this.context());
    await reply.onSent?.();
    return reply;
  }

  /** Writes rows as the assistant would, with no hook. */
  record(session, ...rows) {
    for (const row of rows.flat()) {
      this.advance(0.1);
      const stamp = { timestamp: this.clock?.toISOString(), cwd: this.root, gitBranch: this.branch };
      fs.appendFileSync(this.transcript(session), jsonLines([{ ...stamp, ...row }]));
    }
    fs.utimesSync(this.transcript(session), this.clock as Date, this.clock as Date);
    this.advance(0.1);
  }

  branch = 'main';

  /** One turn with its hooks. Gives what the model was told with the prompt. */
  async turn(session, request, reply, ...rows) {
    this.advance(1);
    const { text = '' } = await this.send(session, { kind: 'prompt', text: request });
    this.record(session, claudeRows.user(request), ...rows, claudeRows.reply(reply));
    await this.send(session, { kind: 'turn-end', report: reply });
    return text;
  }

  async session(session, request, reply, ...rows) {
    await this.turn(session, request, reply, ...rows);
    await this.send(session, { kind: 'end' });
  }

  async recalled(query) {
    return (await this.call('recall', { query })).results.map(({ text }) => text);
  }

  /** The files of Handshake's own that hold a pattern. */
  holders(pattern) {
    return Object.entries(this.snapshot())
      .filter(([path, text]) => /handshake[\\/]|\.obi/.test(path) && pattern.test(text))
      .map(([path]) => path);
  }
}
