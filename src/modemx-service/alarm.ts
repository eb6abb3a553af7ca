/** One long poll's sleep, which a commit interrupts and which its time or its caller's leaving ends. */
export class Alarm {
  private readonly timer: NodeJS.Timeout | undefined;
  private isOver: boolean;
  private resume: ((changed: boolean) => void) | undefined;

  constructor(
    private readonly sleepers: Set<() => void>,
    seconds: number,
  ) {
    this.isOver = seconds === 0;
    if (this.isOver) return;
    this.timer = setTimeout(this.end, seconds * 1000);
    sleepers.add(this.wake);
  }

  /** True at the next commit; false once it is over. */
  next(): Promise<boolean> {
    return this.isOver ? Promise.resolve(false) : new Promise((resume) => (this.resume = resume));
  }

  readonly end = (): void => {
    this.isOver = true;
    clearTimeout(this.timer);
    this.sleepers.delete(this.wake);
    this.resume?.(false);
  };

  private readonly wake = (): void => this.resume?.(true);
}
