import assert from 'node:assert/strict';
import { undoCodePage } from '../../src/hooks/ansi';

const readAs = (page, text) => new TextDecoder(`windows-${page}`).decode(Buffer.from(text), { stream: true });

describe("Cursor's event, after Windows PowerShell", () => {
  it('is restored from the code page that it was read in', () => {
    for (const text of ['Größe “x” – 東京 🎉', 'Привет, Ирина', 'Zażółć', 'Á Í']) {
      assert.equal(undoCodePage(readAs(1252, text)), text);
      for (const page of [1250, 1251, 1252]) assert.equal(undoCodePage(`\uFEFF${readAs(page, text)}`), text);
    }
  });

  it('stays as it is when it was read well', () => {
    for (const text of ['plain', 'Größe', 'Ні', '東京 🎉', 'Why does “café” show as cafÃ©?'])
      assert.equal(undoCodePage(text), text);
    assert.equal(undoCodePage('\uFEFFПривет'), 'Привет');
  });
});
