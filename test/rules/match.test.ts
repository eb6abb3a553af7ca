import assert from 'node:assert/strict';
import { meets, neededWords } from '../../src/core/rules/match';
import { simpleCommands } from '../../src/core/shell/commands';

describe("a guard's command", () => {
  for (const [guard, stopped, passed] of [
    [
      { run: 'prisma migrate reset' },
      [
        'pnpm prisma migrate reset',
        'pnpm --filter api exec prisma migrate reset',
        'yarn workspace api prisma migrate reset',
        'npm run prisma -- migrate reset',
        'npx prisma@latest migrate reset',
        'prisma --schema a.prisma migrate reset',
        'docker compose -f dev.yml exec -T -u app web prisma migrate reset',
      ],
      ['prisma migrate dev', 'pnpm add prisma migrate reset', 'echo prisma migrate reset'],
    ],
    [{ run: 'npm run deploy' }, ['rtk npm -s run deploy', 'npm run-script deploy -w api'], ['npm run build deploy']],
    [{ run: 'kubectl delete' }, ['kubectl -n prod delete pod a', 'kubectl -v 2 delete pod'], ['kubectl get delete']],
    [{ run: 'kubectl delete --force' }, ['kubectl delete pod --force'], ['kubectl delete -f a.yml']],
    [{ run: 'kubectl -n prod' }, ['kubectl get pods --namespace=prod'], ['kubectl -n dev get pods']],
    [{ run: 'git --no-verify' }, ['git commit -nm x', 'git -c a=b commit -n'], ['git log -n 3', 'git commit -m -n']],
    [{ run: 'git push --delete' }, ['git push -d origin a', 'git push origin :a'], ['git push origin a:b']],
    [{ run: 'git branch -D' }, ['git branch --delete --force a', 'git branch -df a'], ['git branch -d a']],
    [{ run: 'docker compose down -v' }, ['docker-compose -f a.yml down --volumes'], ['docker compose down']],
    [{ run: 'rm -rf' }, ['rm -R --force a', 'sudo rm -fr a'], ['rm -r a']],
    [{ run: 'git rebase' }, ['git rebase main'], ['git rebase --abort', 'git rebase --help']],
    [{ run: 'git stash' }, ['git stash -u'], ['git stash list']],
    [
      { run: 'git checkout --' },
      ['git checkout -- a', 'git checkout HEAD -- .'],
      ['git checkout main', 'git checkout -b a'],
    ],
    [
      { run: 'go test -run' },
      ['go test -run=A', 'go test --run A', 'wsl -d a go test -run A'],
      ['go test -race -count=1'],
    ],
    [{ run: 'find -delete' }, ['find . -name a -delete'], ['find . -mindepth 1 -ls']],
    [{ run: 'bun test' }, ['bun test a.test.ts'], ['bun run test']],
    [{ run: 'bun run build' }, ['bun run build'], ['bun build a.ts']],
    [{ run: 'pnpm install *' }, ['pnpm install zod', 'pnpm i -D zod'], ['pnpm install', 'pnpm i --frozen-lockfile']],
    [{ run: 'npm' }, ['npm', 'npm test', 'npm test --help'], ['npm --version', 'npm --help']],
    [{ run: './deploy.sh' }, ['./deploy.sh --help'], ['cat deploy.sh']],
    [{ run: 'sudo' }, ['sudo npm --version'], ['npm --version']],
    [{ run: 'poetry' }, ['poetry run pytest'], ['uv run pytest']],
    [{ run: 'python2' }, ['python2.7 a.py'], ['python3 a.py', 'python a.py']],
    [{ run: 'python', except: 'python3' }, ['python a.py', 'python -m venv v'], ['python3.12 a.py', 'python3 -m pip']],
    [{ run: 'pip', except: 'python -m pip' }, ['pip3 install a'], ['python3 -m pip install a']],
    [
      { run: 'pytest', except: 'uv run pytest' },
      ['pytest', 'uv run pytest; pytest'],
      ['uv run --frozen pytest -x', 'uv run python -m pytest'],
    ],
  ]) {
    it(`${JSON.stringify(guard)} stops its usual forms, and no others`, () => {
      const isMet = (line) => simpleCommands(line, { folder: '/', home: '/' }).some((command) => meets(guard, command));
      assert.deepEqual([...stopped, ...passed].filter(isMet), stopped);
      for (const line of stopped)
        assert.ok(
          neededWords(guard.run).every((word) => line.includes(word)),
          line,
        );
    });
  }
});
