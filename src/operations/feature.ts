import type { Reply, SessionEvent } from '../core/assistants/event';
import type { Offer, ToldEntry } from '../core/record/entries';
import type { Head } from '../core/record/head';
import type { Location } from '../io/location';
import type { SessionLog } from '../io/record/log';
import type { Context } from './operation';

/** What the assistant can take with one event. */
export interface Client {
  /** Text for this event reaches its model. */
  readonly hears: boolean;
  /** It is the moment for a boot context, and for what has been held back. */
  readonly boots: boolean;
  readonly showsLine: boolean;
  /** Whether it can put a question to the user. It may take time. */
  readonly asks: () => boolean;
  /** It boots, closes and applies the profile by itself, as the chat does. */
  readonly isChat?: boolean;
}

/** One event, after it has been added to its session's log. */
export interface Call {
  readonly event: SessionEvent;
  /** The id of the turn that a prompt begins. */
  readonly id: string;
  readonly client: Client;
  /** The session as the event found it. */
  readonly before: Head;
  /** This event is the one to give the model its boot context. */
  readonly boots: boolean;
  readonly log: SessionLog;
  readonly location: Location;
  readonly context: Context;
}

export interface Answer extends Pick<Reply, 'userLine'>, Pick<ToldEntry, 'passed' | 'booted'> {
  readonly offers?: readonly Offer[];
}

/** One feature's part in an event. `room` is the bytes that the features before it have left. */
export type Feature = (call: Call, room: number) => Answer | undefined | Promise<Answer | undefined>;
