/** A feature's part of package.json, which `npm run generate` writes. It must not import the editor. */
export interface Contributions {
  readonly commands?: readonly { readonly command: string; readonly title: string; readonly [key: string]: unknown }[];
  /** Settings by their full name, each with a description. */
  readonly settings?: Readonly<Record<string, { readonly description: string; readonly [key: string]: unknown }>>;
  readonly activationEvents?: readonly string[];
  /** Any other part of `contributes`. Lists from several features are joined. */
  readonly other?: Readonly<Record<string, unknown>>;
}
