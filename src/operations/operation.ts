import type { Environment } from '../io/environment';
import type { Format } from './format';

/** What a user can ask for, defined once. The CLI, chat, palette, editor tools and MCP only translate to it. */
export interface Operation<P extends Params = Params, Result = unknown> {
  /** The words after `handshake`, such as "profile set". */
  readonly name: string;
  /** One sentence, for help, the palette and the reference. */
  readonly summary: string;
  readonly params: P;
  readonly effect: 'read' | 'write';
  readonly chat?: readonly ChatCommand<P>[];
  /** Its title in the command palette, where no chat command gives it one. Required params are asked for. */
  readonly palette?: string;
  /** Present when a model may call it. It then sees only the params named here. */
  readonly tool?: {
    readonly name: string;
    readonly description: string;
    readonly params: readonly (keyof P & string)[];
    /** Whether the project has what it needs. If not, models are not shown it, but can still call it. */
    readonly isUsable?: (context: Context) => Promise<boolean>;
  };
  /** Imports its implementation, so that listing the operations loads nothing heavy. The result is the JSON. */
  run(input: Input<P>, context: Context): Promise<Result>;
  render(result: Result, format: Format, input: Input<P>): string;
  /** 1 for findings or a refusal. */
  exitCode?(result: Result, input: Input<P>): 0 | 1;
}

export interface ChatCommand<P extends Params = Params> {
  /** Without the slash. */
  readonly command: string;
  readonly description: string;
  /** Its title in the command palette, if it is there. */
  readonly title?: string;
  /** What the palette asks for, when the command needs text. */
  readonly prompt?: string;
  /** The input for what was typed after the command. */
  input(text: string): Partial<Input<P>>;
  /** Another operation that the text asks for, as "add …" does after /rule. */
  redirect?(text: string): { name: string; input: Record<string, unknown> } | undefined;
}

export interface Param {
  readonly type: 'string' | 'number' | 'boolean' | 'strings';
  readonly description: string;
  /** On the command line it is an argument, in the order of definition; otherwise `--kebab-case` of its name. */
  readonly positional?: true;
  /** As the last argument it takes all remaining words, so that text needs no quotes. */
  readonly rest?: true;
  readonly required?: true;
  readonly choices?: readonly string[];
  /** The word for its value in help. */
  readonly value?: string;
}

export type Params = Readonly<Record<string, Param>>;

type Value<P extends Param> = P extends { choices: readonly (infer Choice)[] }
  ? Choice
  : { string: string; number: number; boolean: boolean; strings: readonly string[] }[P['type']];

export type Input<P extends Params> = {
  readonly [Name in keyof P as P[Name] extends { required: true } ? Name : never]: Value<P[Name]>;
} & { readonly [Name in keyof P]?: Value<P[Name]> };

/** What a host gives to each call. */
export interface Context extends Environment {
  /** Where the call was made; the project is found from here. */
  readonly cwd: string;
  /** Who asks: "user", or an assistant's name. */
  readonly actor: string;
  /** The folder that holds the product's bundles. */
  readonly dist: string;
  /** For what is not the result. Two lines at most. */
  readonly warn: (message: string) => void;
  /** Present in a terminal. Each line replaces the last, and an empty one clears it. */
  readonly progress?: (line: string) => void;
  /**
   * Present only where a person can answer. Gives one of `choices`, or free text without any; undefined to skip.
   * `cancel` is the choice that does nothing, for which a dialog has a button of its own.
   */
  readonly ask?: (question: string, choices?: readonly string[], cancel?: string) => Promise<string | undefined>;
  /** Present where a host can show a change before it is written. False leaves the file as it is. */
  readonly approve?: (change: FileChange) => Promise<boolean>;
  /** Present only where there is a terminal to give a program. Gives its exit code, or 0 if it goes on by itself. */
  readonly launch?: (
    program: string,
    args: readonly string[],
    cwd: string,
    variables: Readonly<Record<string, string>>,
  ) => Promise<number>;
  /** Puts off work until the result has left for its reader, and drops it if the result never does. */
  readonly onceShown?: (work: () => Promise<void>) => void;
  readonly signal?: AbortSignal;
}

export interface FileChange {
  /** Absolute. */
  readonly path: string;
  /** Empty for a new file. */
  readonly before: string;
  readonly after: string;
}

/** Checks a definition against its own params, and gives it the type that hosts use. */
export function defineOperation<const P extends Params, Result>(operation: Operation<P, Result>): Operation {
  return operation;
}

export const SESSION_PARAM = {
  type: 'string',
  value: 'ID',
  description: 'The session. Default: the latest.',
} as const satisfies Param;
