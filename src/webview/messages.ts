import type { FrameReply, ProtocolEvent, StatusReply, VerifyReply } from '../core/modemx/model';

/** What the extension tells the view. */
export type ToView =
  | {
      readonly type: 'update';
      /** Whether these events replace all earlier ones. */
      readonly reset: boolean;
      readonly events: readonly ProtocolEvent[];
      readonly status: StatusReply;
      readonly port: number;
    }
  | { readonly type: 'disconnected'; readonly cause: Cause; readonly reason: string }
  /** What is wrong with the project's config; absent once it is sound. */
  | { readonly type: 'config'; readonly fault?: string }
  | Answer;

/** `hung`: the service's process runs and does not answer. `failed`: it could not be started or reached. */
export type Cause = 'stopped' | 'hung' | 'failed';

/** The outcome of the form's latest request. */
export type Answer =
  | { readonly type: 'sent'; readonly reply: FrameReply }
  | { readonly type: 'verified'; readonly reply: VerifyReply }
  | { readonly type: 'failed'; readonly message: string };

/** What the view asks of the extension. */
export type FromView =
  | { readonly type: 'ready' | 'start' | 'connect' | 'open-config' }
  /** Opens a file of the project, at the line that says `value` about `claim`. */
  | { readonly type: 'open'; readonly path: string; readonly claim: string; readonly value?: string }
  | {
      readonly type: 'send';
      readonly from: string;
      readonly to: string;
      readonly text: string;
      readonly resends?: number;
    }
  | { readonly type: 'verify'; readonly text: string };

export type Post = (message: FromView) => void;
