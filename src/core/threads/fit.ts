import { HEADINGS, type Line } from './lines';

/** The heaviest lines that fit into `bytes`, in their given order. Of lines that say the same, the last stays. */
export function fitLines(lines: readonly Line[], bytes: number, least: number): Line[] {
  const chosen = new Set<Line>();
  const seen = new Set<string>();
  let left = bytes;
  for (const line of lines.toReversed().sort((a, b) => b.weight - a.weight)) {
    const heading = seen.has(line.heading) ? '' : `\n\n### ${HEADINGS[line.heading]}`;
    const cost = Buffer.byteLength(`${heading}\n${line.text}`);
    if (line.weight < least || cost > left || seen.has(line.text)) continue;
    left -= cost;
    chosen.add(line);
    seen.add(line.heading).add(line.text);
  }
  return lines.filter((line) => chosen.has(line));
}

/** The lines under their headings. */
export function layOut(lines: readonly Line[]): string {
  return Object.entries(HEADINGS)
    .flatMap(([heading, title]) => {
      const own = lines.filter((line) => line.heading === heading).map(({ text }) => text);
      return own.length > 0 ? [[`### ${title}`, ...own].join('\n')] : [];
    })
    .join('\n\n');
}
