import type { Config } from '../config/model';
import type { Document } from '../document/model';
import type { Secret } from '../text/secrets';
import type { Finding } from './finding';
import { concealer } from './secrets';
import { silencer } from './silence';

/** Findings as the user gets them: at the config's severities, without the silenced ones or any secret, in order. */
export function asShown(
  findings: readonly Finding[],
  { document, secrets, config }: { document: Document; secrets: readonly Secret[]; config: Config },
): Finding[] {
  const isSilenced = silencer(document);
  const conceal = concealer(document.text, secrets);
  return withSeverities(findings, config)
    .filter(({ code, span }) => !isSilenced(code, span))
    .map((found) => ({
      ...found,
      message: conceal(found.message),
      fixes: found.fixes.map((fix) => ({ ...fix, title: conceal(fix.title) })),
    }))
    .sort((a, b) => a.span.start - b.span.start);
}

/** The findings at the severities that the config sets, without those that it turns off. */
export function withSeverities(findings: readonly Finding[], config: Config): Finding[] {
  return findings.flatMap((found) => {
    const set = config.check?.severity?.[found.code];
    // To raise a code is not to say that what is only likely, or was once true, should fail a build.
    const isKeptMild = found.rule !== undefined && found.severity === 'info';
    return set === 'off' ? [] : [{ ...found, severity: isKeptMild ? 'info' : (set ?? found.severity) }];
  });
}
