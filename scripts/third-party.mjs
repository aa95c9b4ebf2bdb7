// Prints the licences of what is in the binary and the runtime library, and fails if one has none.
// Usage, from the repository's root: node scripts/third-party.mjs FETCHED_LICENCES [NPM_PROJECT]
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const [fetched, npmProject] = process.argv.slice(2);
const go = (...args) => execFileSync('go', args, { encoding: 'utf8' }).trim();

function section(title, folder) {
  const names = readdirSync(folder).filter((name) => /^(licen[cs]e|copying|notice|patents|thirdpartynotices)\b/i.test(name));
  if (names.length === 0) {
    throw new Error(`${title} has no licence file in ${folder}`);
  }
  const rule = '='.repeat(100);
  return [`${rule}\n${title}\n${rule}`, ...names.map((name) => readFileSync(join(folder, name), 'utf8').trimEnd())].join('\n\n');
}

function goModules() {
  const format = '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}';
  const lines = go('list', '-deps', '-f', format, './cmd/solnotice').split('\n');
  return [...new Set(lines)].sort().map((line) => line.split('\t'));
}

function npmPackages(project) {
  const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
  return Object.entries(packages)
    .filter(([path, { dev }]) => path && !dev)
    .map(([path, { version }]) => [`${path.split('node_modules/').at(-1)} ${version}`, join(project, path)]);
}

const parts = [
  // Cobra's licence file is the plain text of Apache-2.0.
  ["google-t5/t5-small, the model's starting weights", go('list', '-m', '-f', '{{.Dir}}', 'github.com/spf13/cobra')],
  ['ONNX Runtime', join(fetched, 'onnxruntime')],
  ['tree-sitter', join(fetched, 'tree-sitter')],
  ['ICU headers in tree-sitter', join(fetched, 'icu')],
  [`Go's standard library, ${go('env', 'GOVERSION')}`, go('env', 'GOROOT')],
  ...goModules(),
  ...(npmProject ? npmPackages(npmProject) : []),
];
console.log(parts.map(([title, folder]) => section(title, folder)).join('\n\n'));
