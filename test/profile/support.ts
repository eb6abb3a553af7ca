import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { reviewReply } from '../../src/operations/profile/review';
import { sessionStyle } from '../../src/operations/profile/style';
import { Sandbox } from '../support/sandbox';

export const DAYS = 24 * 60;

/** A user with a home folder, in a folder that is no project. */
export class User extends Sandbox {
  readonly file = join(this.home, '.obi', 'user_profile.json');

  constructor(options = { git: false }) {
    super({}, options);
    this.clock = new Date('2026-03-02T12:00:00Z');
  }

  save(content: string | Buffer) {
    fs.mkdirSync(dirname(this.file), { recursive: true });
    fs.writeFileSync(this.file, content);
    return this;
  }

  /** Says each message in turn, and gives what the last one did. */
  async say(session: string | undefined, ...messages: string[]) {
    let heard;
    for (const text of messages) heard = await this.call('profile hear', { text, session });
    return heard;
  }

  /** A whole session in which these are said. */
  async session(session: string, ...messages: string[]) {
    await this.call('boot', { session });
    await this.say(session, ...messages);
    await this.call('close', { session });
  }

  review(reply: string, turn = {}) {
    return reviewReply(this.context(), 's', { reply, ...turn });
  }

  async profile() {
    return (await this.call('profile show')).profile;
  }

  directives(session = 'new') {
    return sessionStyle(this.context(), session).directives.join('\n');
  }
}
