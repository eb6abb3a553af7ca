import { compiled } from './patterns';

/** The parts of a name that can make its value a secret. */
export const SECRET_STEMS =
  /pass|pwd|pw(?![a-z])|secret|token|key|auth(?!or(?!iz))|cred|salt|pepper|cookie|sess|sig(?:nature)?(?![a-z])|signing|hmac|appid|psk|mnemonic|seed.phrase|contraseña|kennwort|senha|пароль|密[码碼]|パスワード|비밀번호|[_ ]pat(?![a-z])/gi;

const SIGNS = [
  /passw|passphrase|passcode|passe\b|pwd|secret|contraseña|kennwort|[_-](?:pass|pw|token|key)|bearer |basic /i,
  new RegExp(String.raw`(?:${SECRET_STEMS.source})[^\n\d:="'\x60|>(]{0,80}[\d:="'\x60|>(]`, 'i'),
  /:\/\/[^\s@]{0,400}@|:[^\s@]{3,200}@tcp\(|identified |signtool|-cli |kv put|encrypt_string|put-parameter|env add|sqlplus|impdp|expdp|log ?in|sign.?in|SecureString|connect(?:ion)?\(|sudo -S|add_user |net user |(?:admin|root) \/ |:\d{4,5}:|\/user:|\s-(?:[a-z]{0,4}[abknpuw]\b|[pu]\S|-(?:proxy-)?user\b)/i,
];

/** False only when `findSecrets` would find nothing, so a caller in a hurry need not load the scanners. */
export function mayHoldSecret(text: string): boolean {
  return (
    SIGNS.some((sign) => compiled(sign).test(text)) ||
    (text.match(/[\w+/=.~-]{16,}/g) ?? []).some((run) => /\d|[a-z]{16}/i.test(run))
  );
}
