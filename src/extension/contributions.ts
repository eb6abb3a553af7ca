/** A feature's part of package.json, which `npm run generate` writes. It must not import the editor. */
export interface Contributions {
  readonly commands?: readonly Command[];
  /** Settings by their full name, each with a description. */
  readonly settings?: Readonly<Record<string, { readonly description: string; readonly [key: string]: unknown }>>;
  readonly activationEvents?: readonly string[];
  /** Any other part of `contributes`. Lists from several features are joined. */
  readonly other?: Readonly<Record<string, unknown>>;
}

interface Command {
  readonly command: string;
  readonly title: string;
  /** When the command palette lists it. Default: always. */
  readonly when?: string;
  readonly [key: string]: unknown;
}

export const HAS_FOLDER = 'workspaceFolderCount > 0';
/** The view sets this key to `none`, `unreadable`, `new` or `ready`. */
export const HAS_HANDSHAKE = 'handshake.project == ready';
