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
  | { readonly type: 'disconnected'; readonly reason: string }
  | Answer;

/** The outcome of the form's latest request. */
export type Answer =
  | { readonly type: 'sent'; readonly reply: FrameReply }
  | { readonly type: 'verified'; readonly reply: VerifyReply }
  | { readonly type: 'failed'; readonly message: string };

/** What the view asks of the extension. */
export type FromView =
  | { readonly type: 'ready' | 'start' }
  | { readonly type: 'send'; readonly from: string; readonly to: string; readonly text: string }
  | { readonly type: 'verify'; readonly text: string };
