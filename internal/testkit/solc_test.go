package testkit

import (
	"strings"
	"testing"
)

func TestEveryCompilerReportsNoticesAndErrors(t *testing.T) {
	for _, solc := range []Solc{SolcLatest, Solc06, Solc05, Solc04} {
		t.Run(string(solc), func(t *testing.T) {
			output := CompileAST(t, solc, ReadTree(t, WriteTree(t, Sources{
				"a b/A.sol": "contract A {\n/// @notice Starts.\nconstructor() public {}\n/// @notice Pays café.\nfunction pay() public {}\n}",
			})))
			if got := output.Notice("a b/A.sol", "A", "pay()"); got != "Pays café." {
				t.Errorf("notice = %q, errors = %q", got, output.Errors)
			}
			if got := output.Contracts["a b/A.sol"]["A"].EVM.MethodIdentifiers["pay()"]; got != "1b9265b8" {
				t.Errorf("selector = %q", got)
			}
			if !strings.Contains(string(output.ASTs["a b/A.sol"]), "FunctionDefinition") {
				t.Error("the syntax tree holds no function")
			}
			refused := Compile(t, solc, Sources{"B.sol": "contract B {\n/// @bogus x\nfunction f() public {}\n}"})
			if len(refused.Errors) != 1 || !strings.Contains(refused.Errors[0], "@bogus") {
				t.Errorf("errors = %q", refused.Errors)
			}
		})
	}
}
