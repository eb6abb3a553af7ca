import { readFileSync } from 'node:fs';

const ALPHABETS = {
  hex: '0123456789abcdef',
  digits: '0123456789',
  lower: 'abcdefghijklmnopqrstuvwxyz0123456789',
  upper: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567',
  mixed: 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789',
  base64: 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/',
  url: 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_',
};

/**
 * The rows of a table in fixtures/. A secret stands between ⟦ and ⟧, and a row without one is harmless. So that no scanner
 * takes the table for a leak, ‹hex32› becomes random characters only here, ¦ splits a prefix, and ⏎ is a line end.
 */
export function readTable(path, seed = 1) {
  let state = seed * 7919;
  const next = () => (state = (state * 48271) % 0x7fffffff);
  const random = (_, name, length) =>
    Array.from({ length: Number(length) }, () => ALPHABETS[name][next() % ALPHABETS[name].length]).join('');
  return readFileSync(path, 'utf8')
    .split(/\r?\n/)
    .filter((row) => row !== '' && !row.startsWith('## '))
    .map((row) => {
      const marked = row
        .replace(/‹(base64|[a-z]+)(\d+)›/g, random)
        .replaceAll('¦', '')
        .replaceAll('⏎', '\n');
      const secrets = [...marked.matchAll(/⟦([^⟧]*)⟧/g)].map((match) => match[1]);
      return { row, text: marked.replace(/[⟦⟧]/g, ''), secrets, rest: marked.replace(/⟦[^⟧]*⟧/g, '') };
    });
}

/** A harmless row stays whole. Of a secret, no six characters in a row are left. */
export function isRight({ text, secrets, rest }, redacted) {
  if (secrets.length === 0) return redacted === text;
  const pieces = secrets.flatMap((secret) =>
    Array.from({ length: Math.max(1, secret.length - 5) }, (_, at) => secret.slice(at, at + 6)),
  );
  return redacted !== text && pieces.every((piece) => rest.includes(piece) || !redacted.includes(piece));
}
