import type { Span } from './edits';
import { spansOf } from './matches';

// Loopback is not among them: that is the reader's own machine.
const PRIVATE_ADDRESS =
  /(?<![\w.-]|version )(?:10\.\d{1,3}|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d{1,3}\.\d{1,3}(?!\w|\.\d)|(?<![\w:])(?:f[cd][\da-f]{2}|fe80):[\da-f]{0,4}:[\da-f:]{1,34}/gi;
const PRIVATE_NAME =
  /(?<![\w.-])(?:[a-z\d][a-z\d-]{0,62}\.){1,8}(?:internal|intranet|corp|lan|local|localdomain|home\.arpa|ts\.net)(?![\w(-]|\.\w)/gi;
const INNER_DOMAIN =
  /(?<![\w.-])(?:[a-z\d][a-z\d-]{0,62}\.){0,8}(?:internal|intranet|corp)\.[a-z\d-]{1,63}\.(?:com|net|org|io|dev|ai|co|cloud)\b/gi;
const BARE_HOST = /(?<=\b(?:https?|ssh):\/\/)[a-z][a-z\d-]{0,62}(?=[:/\s`)>]|$)/gi;
const NOT_A_HOST =
  /^(?:localhost|host(?:name)?|server|example|domain|ip|user(?:name)?|(?:your|my)-?.*)$|\.docker\.internal$|(?:^|\.)(?:env|config|settings|storage|threading|rc)\.local$/i;

/** Addresses and names that work only inside somebody's own network. */
export function findPrivateHosts(text: string): Span[] {
  return [PRIVATE_ADDRESS, PRIVATE_NAME, INNER_DOMAIN, BARE_HOST].flatMap((pattern) =>
    spansOf(text, pattern, ([host]) => !NOT_A_HOST.test(host)),
  );
}
