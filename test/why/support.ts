import { Sandbox } from '../support/sandbox';
import { driven } from '../threads/support';

export const FILE = 'src/fares.ts';
export const GUARD = "  if (rider.balance === undefined) throw new Error('The rider has no account');";
export const LEGACY = '  const surcharge = legacySurcharge(zone, rider.joinedAt);';

export const fares = (...body: string[]) =>
  [
    "import { priceOfZone } from './zones';",
    '',
    'export function fareFor(rider: Rider, zone: Zone) {',
    ...body,
    '  const basePrice = priceOfZone(zone);',
    '  return Math.round(basePrice * rider.discountFactor);',
    '}',
    '',
  ].join('\n');

export function shop(text = fares()) {
  const project = new Sandbox({ 'HANDSHAKE.md': '# Shop\n', [FILE]: text });
  project.advance(60);
  return project;
}

let sessions = 0;

/** A whole session of one request, which writes these files. */
export async function work(project, request, files, report = 'Done.') {
  project.advance(60);
  const session = driven(project, `s${++sessions}`);
  await session.prompt(request);
  for (const [path, text] of Object.entries(files)) await session.edit(path, text);
  await session.stop(report);
  await session.end();
  project.advance(1);
  return `s${sessions}`;
}
