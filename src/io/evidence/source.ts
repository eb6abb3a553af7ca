import type { Evidence } from '../../core/facts/evidence';

/** Holds what git, or a walk of the folder, has said about the working tree. Drop it when files change. */
export interface Source {
  /** For one judging. It sees the disk afresh. */
  evidence(): Evidence;
  files(): Promise<string[]>;
}
