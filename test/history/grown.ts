const PARTS = ['cart', 'checkout', 'search', 'billing', 'login', 'export', 'catalogue', 'mailer', 'stock'];

export const RULES = ['Prices are whole cents.', 'Never push to main.', 'Migrations are reviewed by two people.'];

/** A handshake as it grows by hand: twelve threads, each pasting the standing sections and adding its own history. */
export function grownHandshake(total = 2335) {
  const [open, rules, critical] = [[], [...RULES], []];
  const lines = ['# Shop', '', '**Last updated:** 2026-03-01', '', '## Identity', '', 'You maintain the shop.', ''];
  const standing = (level) => [
    `${level} Rules`,
    '',
    ...RULES.map((rule) => `- ${rule}`),
    '',
    `${level} Tools`,
    '',
    'To test:',
    '',
    '```sh',
    'npm test',
    '```',
    '',
  ];
  lines.push(...standing('##'), '## In flight', '');
  for (const part of PARTS) lines.push(`- [ ] ${open[open.push(`Speed up the ${part}`) - 1]}`);
  for (let n = 0; n < 60; n++) lines.push(`- [x] Fix fault ${n} in the ${PARTS[n % 9]}`);
  lines.push('', '## Decisions', '', ...PARTS.map((part) => `- The ${part} has a table of its own.`), '');

  for (let thread = 1; thread <= 12; thread++) {
    const end = Math.round((total * thread) / 12);
    const month = String(thread).padStart(2, '0');
    open.push(`Follow up on thread ${thread}`);
    rules.push(`Keep queue ${thread} under a thousand entries.`);
    critical.push(`CRITICAL: backup ${thread} is the only copy.`);
    lines.push(`## Thread #${thread} (2025-${month}-01)`, '', ...standing('###').toSpliced(5, 0, `- ${rules.at(-1)}`));
    lines.push('### Next', '', `- [ ] ${open.at(-1)}`, `- [ ] Fix fault ${thread} in the ${PARTS[thread % 9]}`, '');
    lines.push('### Notes', '', critical.at(-1), '');
    for (let day = 1; lines.length < end - 13; day++) {
      const part = PARTS[(thread + day) % 9];
      lines.push(`### 2025-${month}-${String(day).padStart(2, '0')}`, '');
      lines.push(
        `Looked into the ${part}, where run ${thread}.${day} was slower than before.`,
        `The cause was index ${thread * 100 + day}.`,
        '',
      );
      lines.push(
        `- [x] Rebuild index ${thread * 100 + day}`,
        `  - It took ${day} minutes.`,
        `- Chose plan ${thread}x${day} for the ${part}.`,
        '',
      );
    }
    lines.push('### Loose ends', '');
    while (lines.length < end - 1) lines.push(`- Tidied file ${lines.length}.`);
    lines.push(thread < 12 ? '' : '- Tidied the last file.');
  }
  return { text: `${lines.join('\n')}\n`, open, rules, critical };
}
