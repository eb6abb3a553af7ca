import fc from 'fast-check';
import assert from 'node:assert/strict';
import { relative, resolve } from 'node:path';
import { callsOf } from '../../src/core/memory/lesson-calls';
import { outcomeOf } from '../../src/core/record/runs/outcome';
import { simpleCommands } from '../../src/core/shell/commands';
import { mayWrite } from '../../src/core/shell/writes';
import { before, shop } from './support';

const raw = String.raw;
const place = { folder: resolve('/shop'), home: resolve('/home') };
const parsed = (line) => simpleCommands(line, place);
const inShop = (path) => relative(place.folder, path).replaceAll('\\', '/');

describe('a line for PowerShell', () => {
  for (const [line, calls] of [
    [raw`cd web\app; git push`, 'push in web/app'],
    [raw`Set-Location -LiteralPath 'web\my app'; git push`, 'push in web/my app'],
    ['Push-Location web; git add .; Pop-Location; git push', 'add . in web, push in '],
    [raw`git -C ..\shop\web push`, 'push in web'],
    ['git add .; if ($?) { git push } else { git reset }', 'add . in , push in , reset in '],
    ['try { git push } finally { git gc }', 'push in , gc in '],
    ['"a", "b" | ForEach-Object { git push }', 'push in '],
    [raw`& 'C:\Program Files\Git\cmd\git.exe' push`, 'push in '],
    ['& git push', 'push in '],
    ['$env:CI = 1; git push `\r\n  --force', 'push --force in '],
    ['$out = git push 2>&1', 'push in '],
    ['$out = & git push', 'push in '],
    ['$Branch = "tax"; git push origin $branch', 'push origin tax in '],
    ['Write-Host (git push)', 'push in '],
    ['git push *> $null', 'push in '],
    ["git commit -m @'\nIt's done\ngit push\n'@", "commit -m It's done\ngit push in "],
    [raw`git commit -m "in web\"; git push`, raw`commit -m in web\ in , push in `],
    ["Write-Host 'It''s; git push' \"`\"; git push\" # ; git push\n<# \ngit push #>", ''],
    ['pwsh -NoProfile -Command "cd web; git push"', 'push in web'],
    ['cmd /c git push', 'push in '],
    ['Invoke-Expression "git push"', 'push in '],
  ]) {
    it(`${JSON.stringify(line)} runs git: ${JSON.stringify(calls)}`, () => {
      const found = parsed(line).filter(({ program }) => program === 'git');
      assert.equal(found.map(({ args, folder }) => `${args.join(' ')} in ${inShop(folder)}`).join(', '), calls);
    });
  }

  for (const [line, paths] of [
    [raw`echo x > web\a.ts`, 'web/a.ts'],
    [raw`rm -Recurse -Force web\old`, 'web/old'],
    [raw`Remove-Item -ErrorAction Stop -Path web\a.ts, web\b.ts`, 'web/a.ts web/b.ts'],
    ['del a.ts', 'a.ts'],
    ['Remove-Item a.ts -WhatIf', ''],
    ['Get-ChildItem web -Recurse | Remove-Item', 'web'],
    [raw`(Get-Content a.ts) -replace 'a', 'b' | set-content -Enc utf8 "web\a.ts"`, 'web/a.ts'],
    ['Set-Content a.ts b.ts', 'a.ts'],
    ['Add-Content -Value b.ts -Path:a.ts', 'a.ts'],
    ['@"\nrm b.ts\n"@ | Out-File -Append -FilePath a.ts', 'a.ts'],
    ['Copy-Item -Destination b.ts a.ts', 'b.ts'],
    ['Move-Item a.ts web\\', 'web/a.ts a.ts'],
    [raw`Rename-Item web\a.ts b.ts`, 'web/b.ts web/a.ts'],
    ['New-Item -Path web -Name a.ts -ItemType File', 'web/a.ts'],
    ['New-Item -ItemType Directory -Force web', ''],
    ['Invoke-WebRequest $url -OutFile a.zip', 'a.zip'],
    [raw`[System.IO.File]::WriteAllText("$PWD\a.ts", 'b.ts, c.ts')`, 'a.ts'],
    ["[IO.File]::ReadAllText('a.ts')", ''],
    [raw`Clear-Content $env:USERPROFILE\a.txt; Clear-Content ~\b.txt`, '../home/a.txt ../home/b.txt'],
    ['Get-Content a.ts 2>$null', ''],
  ]) {
    it(`${JSON.stringify(line)} writes ${paths || 'nothing'}`, () => {
      const written = (mayWrite(line) ? parsed(line) : []).flatMap(({ writes, rewrites }) => [...writes, ...rewrites]);
      assert.equal(written.map(inShop).join(' '), paths);
    });
  }

  const GREEN = '===== 4 passed in 0.12s =====';
  for (const [command, output, passed, folder = ''] of [
    [raw`cd api\v2; pytest 2>&1 | Select-Object -Last 3`, GREEN, true, 'api/v2'],
    ['pytest | Select-Object -First 1', GREEN, undefined],
    ['pytest | Select-String passed', GREEN, undefined],
    ['pytest *> $null; "exit=$LASTEXITCODE"', 'exit=1', false],
    ['pytest | Out-Null; Write-Host done', 'done', undefined],
    [raw`.\gradlew.bat test`, '', true],
  ] as const) {
    it(`${command} has passed: ${passed}`, () => {
      const { runs } = outcomeOf({ command, output, exitCode: 0 }, place);
      assert.deepEqual(
        runs.map((run) => [run.passed, inShop(run.folder)]),
        [[passed, folder]],
      );
    });
  }

  it('gives a lesson the folder that it went to, and the words that were typed', () => {
    const worktree = raw`C:\shop`;
    for (const move of [raw`Set-Location C:\shop\web\app`, 'cd C:/shop/web/app', 'cd /c/shop/web/app']) {
      const [call] = callsOf({ command: raw`${move}; .\run.ps1`, worktree, branch: 'main' });
      assert.deepEqual([call.folder, call.name], ['web/app', raw`.\run.ps1`]);
    }
  });

  it('is not taken for one where Bash only holds such text', () => {
    for (const line of [
      `cat > a.ps1 <<'EOF'\nRemove-Item web\\a.ts\nEOF`,
      raw`echo 'Remove-Item web\a.ts' \; > a.ps1`,
      raw`grep -r a\|b . > a.ps1`,
      raw`if grep a\b x; then touch a.ps1; fi`,
      raw`LC_ALL=C sed -i s/a\b/c/ a.ps1`,
    ])
      assert.deepEqual(
        parsed(line).flatMap(({ writes }) => writes.map(inShop)),
        ['a.ps1'],
      );
  });

  it('is read without an error, whatever it holds', () => {
    const pieces = fc.constantFrom(
      ...'del & $a = " \' ` @" $( ) ( { } \n | ; > , -Path <# [IO.File]::a('.split(' '),
      ' ',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 30 }), (line) => Array.isArray(parsed(`Get-Date; ${line.join('')}`))),
      { seed: 1, numRuns: 500 },
    );
  });

  it('meets the guards, whichever shell their rules name, and whatever the tool is called', async () => {
    const project = shop();
    for (const text of ['Never edit db/migrations/', 'Never run `rm -rf`']) await project.call('rule add', { text });
    await project.call('rule add', {
      text: 'Leave the clipboard and the logs',
      run: ['Clear-Content', 'Set-Clipboard'],
    });
    for (const [agent, tool] of [
      ['claude', 'PowerShell'],
      ['codex', 'Bash'],
    ]) {
      const decision = (command) => before(project, agent, tool, { command }).decision;
      for (const command of [
        raw`Set-Content db\migrations\1.sql x`,
        'Remove-Item web -Recurse -Force',
        'Clear-Content a.log',
        'Set-Clipboard a',
      ])
        assert.equal(decision(command), 'deny', command);
      assert.equal(decision(raw`Copy-Item db\migrations\1.sql web; Remove-Item web\1.sql`), undefined);
    }
  });
});
