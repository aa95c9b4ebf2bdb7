// Answers each line of solc's standard JSON on stdin with its output on stdout, so that the compiler loads only once.
// Optimising the WebAssembly takes more CPU time than it saves in any test.
require("v8").setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
const solc = require(process.argv[1]);
const compile = solc.compileStandardWrapper || solc.compile;
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (input) => process.stdout.write(compile(input) + "\n"));
