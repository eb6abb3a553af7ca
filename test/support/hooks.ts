import { removeSandboxes } from './sandbox';

export const mochaHooks = { afterAll: removeSandboxes };
