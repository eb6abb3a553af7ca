import { type Kind, LOCATIONS, type Scope } from '../src/io/store/locations';

const FOLDERS: Record<Scope, string> = { git: 'GIT/', local: 'LOCAL/', home: '~/.obi/', editor: 'EDITOR/' };
const TABLE = /(?<=<!-- locations:begin -->\n)[^]*(?=<!-- locations:end -->)/;

/** The privacy page, with its table of state as the table of locations has it. */
export function withLocations(page: string): string {
  const kinds: Kind[] = Object.values(LOCATIONS);
  const rows = Object.entries(FOLDERS).flatMap(([name, folder]) =>
    kinds
      .filter(({ scope }) => scope === name)
      .map(({ path, holds }) => `| \`${folder}${path.replace(/\{\w+\}/g, '*')}\` | ${holds} |`),
  );
  return page.replace(TABLE, () => ['', '| File | Holds |', '| --- | --- |', ...rows, '', ''].join('\n'));
}
