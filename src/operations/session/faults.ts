import { explain, type HandshakeError } from '../../core/errors';

/** What has gone wrong in a call that goes on regardless. Each cause is kept once. */
export class Faults {
  private readonly byProblem = new Map<string, HandshakeError>();

  get all(): HandshakeError[] {
    return [...this.byProblem.values()];
  }

  add(fault: HandshakeError | undefined): void {
    if (fault) this.byProblem.set(fault.problem, fault);
  }

  /** The step's result, or undefined when it fails. */
  async attempt<T>(step: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      this.add(explain(error));
      return undefined;
    }
  }
}
