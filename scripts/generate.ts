import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_SCHEMA_PATH, configJsonSchema } from './config-schema';
import { hints } from './hints';
import { INSTANCE_SCHEMA_PATH, instanceSchema } from './instance-schema';
import { withLocations } from './locations';
import { generatedManifest } from './manifest';
import { reference } from './reference';

const root = join(__dirname, '..');
const json = (value: unknown) => (typeof value === 'string' ? value : `${JSON.stringify(value, undefined, 2)}\n`);

/** Every generated file, by its path, with the content that it should have. */
export function generatedFiles(): Record<string, string> {
  const { devDependencies, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const privacy = join(root, 'docs', 'privacy.md');
  return {
    [join(root, 'package.json')]: json({ ...manifest, ...generatedManifest(), devDependencies }),
    [join(root, 'docs', 'reference.md')]: reference(),
    [privacy]: withLocations(readFileSync(privacy, 'utf8')),
    [join(root, 'src', 'core', 'profile', 'languages', 'hints.json')]: json(hints()),
    [CONFIG_SCHEMA_PATH]: configJsonSchema(),
    [INSTANCE_SCHEMA_PATH]: json(instanceSchema()),
  };
}

if (require.main === module) for (const [path, text] of Object.entries(generatedFiles())) writeFileSync(path, text);
