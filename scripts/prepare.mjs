// What npm runs before it packs or links the package.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { build, install, root } from './run.mjs';

// For `npm install -g`, npm installs no development dependency first.
if (!fs.existsSync(join(root, 'node_modules', 'esbuild'))) install();
build();
if (process.env._PACOTE_NO_PREPARE_) unlinkTemporaryClone();

/**
 * For `npm install -g GIT_URL`, npm links its temporary clone into the global folder, unpacks the package through that
 * link, and deletes the clone. With a folder in the link's place, the package stays.
 */
function unlinkTemporaryClone() {
  const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  const isLink = fs.existsSync(place) && fs.lstatSync(place).isSymbolicLink();
  if (!isLink || fs.realpathSync(place) !== fs.realpathSync(root)) return;
  fs.unlinkSync(place);
  fs.mkdirSync(place);
}
