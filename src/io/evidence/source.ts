import type { Evidence } from '../../core/claims/evidence';
import type { Disk } from './disk';

/** Holds what git, or a walk of the folder, has said about the working tree. Drop it when files change. */
export interface Source {
  evidence(disk: Disk): Evidence;
  files(): Promise<string[]>;
  prepare?(): void;
}
