import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE = 90_000;
/** Milliseconds. A client takes an Enter that follows other keys at once for part of a paste. */
const PAUSE = 700;

/** A program in a terminal of its own, which tmux keeps behind `socket`. */
export class Terminal {
  #tmux;

  constructor(socket, command, options) {
    this.#tmux = (...args) => spawnSync('tmux', ['-u', '-S', socket, ...args], { ...options, encoding: 'utf8' });
    const { error, status, stderr } = this.#tmux('new-session', '-d', '-x', '160', '-y', '60', 'env', ...command);
    if (status !== 0) throw new Error(`tmux did not start: ${error?.message ?? stderr}`);
  }

  /** Undefined once the program has ended. */
  get screen() {
    const { status, stdout } = this.#tmux('capture-pane', '-p');
    return status === 0 ? stdout : undefined;
  }

  /** Waits until the screen fits a pattern, or a function says yes. */
  async until(wanted) {
    const holds = typeof wanted === 'function' ? wanted : () => wanted.test(this.screen ?? '');
    for (const end = Date.now() + PATIENCE; !holds(); await sleep(200))
      if (Date.now() > end) throw new Error(`Waited in vain for ${wanted}:\n${this.screen}`);
  }

  async press(key) {
    await sleep(PAUSE);
    this.#tmux('send-keys', key);
  }

  async enter(line) {
    await sleep(PAUSE);
    this.#tmux('send-keys', '-l', line);
    await this.until(() => this.screen?.includes(line.slice(1)));
    await this.press('Enter');
  }

  close() {
    this.#tmux('kill-server');
  }
}
