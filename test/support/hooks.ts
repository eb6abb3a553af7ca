import { removeSandboxes } from './sandbox';

// A run that is interrupted must still stop the editors and services that it started.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

export const mochaHooks = {
  afterAll(this: Mocha.Context) {
    // A whole run leaves so many files that a slow disk needs minutes.
    this.timeout(0);
    removeSandboxes();
  },
};
