export interface YamlPosition {
  /** The keys that lead here, in lower case. For a value, the last one is its own. */
  readonly path: readonly string[];
  readonly expects: 'key' | 'value';
}

const TOKEN =
  /(?<line>(?:\r\n|\r|\n)[ \t\u00A0]*)(?<dash>- )?|(?<quote>["']?)(?<key>[\w-]{1,80})\k<quote> ?:(?=[\s{[]|$)|"[^"\r\n]*"|(?<![\w])'[^'\r\n]*'|(?<=\s)#[^\r\n]*|(?<sign>[{}[\],])|[\w-]+/g;

/** Where the end of a YAML text is. The text is half typed, so this follows indents and brackets and parses nothing. */
export function yamlPosition(before: string): YamlPosition {
  const text = `\n${before}`;
  const block: { key: string; indent: number }[] = [];
  let flow: { isList: boolean; key?: string }[] = [];
  let indent = 0;
  let inValue = false;
  for (const match of text.matchAll(TOKEN)) {
    const { line, dash, key, sign } = match.groups ?? {};
    const open = flow.at(-1);
    if (line !== undefined) {
      const next = text.charAt(match.index + match[0].length);
      if (/[\r\n#]/.test(next)) continue;
      indent = line.replace(/[\r\n]/g, '').length + (dash ? 1 : 0);
      // A bracket that was left open ends where the indent does.
      if (open && (indent > (block.at(-1)?.indent ?? -1) || /[}\]]/.test(next))) continue;
      flow = [];
      while ((block.at(-1)?.indent ?? -1) >= indent) block.pop();
      inValue = dash !== undefined;
    } else if (key !== undefined) {
      const name = key.toLowerCase();
      if (open) open.key ??= name;
      else if (!inValue) block.push({ key: name, indent });
      inValue = true;
    } else if (sign === '{' || sign === '[') flow.push({ isList: sign === '[' });
    else if (sign === ',' && open) open.key = undefined;
    else if (sign === '}' || sign === ']') flow.pop();
  }
  const open = flow.at(-1);
  const isValue = open ? open.isList || open.key !== undefined : inValue;
  return { path: [...block, ...flow].flatMap(({ key }) => key ?? []), expects: isValue ? 'value' : 'key' };
}
