package testkit

import (
	"encoding/json"
	"strings"
	"testing"
)

// Solc is an installed compiler, named after its npm test package.
type Solc string

// The installed compilers.
const (
	SolcLatest Solc = "solc"
	Solc06     Solc = "solc-0.6"
	Solc05     Solc = "solc-0.5"
	Solc04     Solc = "solc-0.4"
)

// Output is what solc says about a set of sources.
type Output struct {
	Errors    []string                       // without warnings
	Contracts map[string]map[string]Contract // by file, then by name; empty when there are errors
	ASTs      map[string]json.RawMessage     // by file; only from CompileAST
}

// Contract holds the outputs for one contract, interface or library, inherited members included.
type Contract struct {
	UserDoc UserDoc
	DevDoc  map[string]any
	EVM     struct{ MethodIdentifiers map[string]string } // the selector of every public function and getter, by signature
}

var contractOutputs = []string{"userdoc", "devdoc", "evm.methodIdentifiers"}

// UserDoc is solc's userdoc. Entries are keyed by signature, such as "transfer(address,uint256)", or "constructor".
type UserDoc struct {
	Notice  string
	Methods map[string]UserEntry
	Events  map[string]UserEntry
	Errors  map[string][]UserEntry
}

// UserEntry is one declaration's userdoc.
type UserEntry struct{ Notice string }

// UnmarshalJSON also reads the bare string that older compilers write for a constructor.
func (e *UserEntry) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &e.Notice)
	}
	return json.Unmarshal(data, (*struct{ Notice string })(e))
}

// Notice returns the notice of a function, or "" if it has none.
func (o *Output) Notice(file, contract, signature string) string {
	return o.Contracts[file][contract].UserDoc.Methods[signature].Notice
}

// Compile analyses sources without generating bytecode. Every imported file must be among them. Calls share one node
// process for each compiler, so only the first is slow.
//
// The sources travel as JSON: solc sees U+FFFD in place of bytes that are not UTF-8. A BOM, which solc refuses, is cut.
func Compile(t testing.TB, solc Solc, sources Sources) *Output {
	t.Helper()
	return compile(t, solc, sources, map[string][]string{"*": contractOutputs})
}

// MustCompile is Compile for sources in which an error fails the test.
func MustCompile(t testing.TB, solc Solc, sources Sources) *Output {
	t.Helper()
	output := Compile(t, solc, sources)
	if len(output.Errors) > 0 {
		t.Fatalf("%s refuses the sources:\n%s", solc, strings.Join(output.Errors, "\n"))
	}
	return output
}

// CompileAST is Compile with each file's syntax tree as well.
func CompileAST(t testing.TB, solc Solc, sources Sources) *Output {
	t.Helper()
	return compile(t, solc, sources, map[string][]string{"*": contractOutputs, "": {"ast"}})
}

func compile(t testing.TB, solc Solc, sources Sources, selection map[string][]string) *Output {
	t.Helper()
	contents := map[string]any{}
	for name, text := range sources {
		contents[name] = map[string]string{"content": strings.TrimPrefix(text, "\uFEFF")}
	}
	input := map[string]any{
		"language": "Solidity",
		"sources":  contents,
		"settings": map[string]any{"outputSelection": map[string]any{"*": selection}},
	}
	var answer struct {
		Errors    []struct{ Severity, FormattedMessage string }
		Contracts map[string]map[string]Contract
		Sources   map[string]struct{ AST json.RawMessage }
	}
	if err := runSolc(Tool(t, "node"), Package(t, string(solc)), input, &answer); err != nil {
		t.Fatal(err)
	}
	output := &Output{Contracts: answer.Contracts, ASTs: map[string]json.RawMessage{}}
	for _, problem := range answer.Errors {
		if problem.Severity == "error" {
			output.Errors = append(output.Errors, problem.FormattedMessage)
		}
	}
	for name, source := range answer.Sources {
		if source.AST != nil {
			output.ASTs[name] = source.AST
		}
	}
	return output
}
