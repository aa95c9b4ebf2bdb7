package syntax_test

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"solnotice/analysis/syntax"
)

// checkAgainstGrammar wants a file, whose bodies are not yet parsed, to be just what tree-sitter alone would read.
func checkAgainstGrammar(t *testing.T, file *syntax.File) {
	t.Helper()
	want, err := syntax.ParseByGrammar(file.Path, file.Text)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(want, file) {
		t.Fatalf("%.300q:\n%s", file.Text, cmp.Diff(want, file, cmpopts.IgnoreUnexported(syntax.File{}), cmpopts.IgnoreFields(syntax.Decl{}, "File", "Parent")))
	}
}

var plainHeads = []string{
	`import { A , B as C } from "p" ;`,
	`abstract contract A is B . C ( 1 , x ) , D { }`,
	`function f ( address payable [ 2 ] memory a , P . Q ) external view virtual override ( A ) m ( ) returns ( uint8 b ) { }`,
	`function f ( ) public ;`,
	`function f ( function ( T ) view returns ( T ) g ) ;`,
	`modifier m ( bool a ) virtual { }`,
	`constructor ( ) A payable { }`,
	`event E ( T indexed a ) ;`,
	`struct S { uint a ; T [ ] b ; }`,
	`enum E { A , B }`,
	`using L for T ;`,
	`type T is uint ;`,
	`mapping ( address a => T ) public override x ;`,
	`T constant X = - ( 1 days + type ( uint ) . max ) * f ( "s" , true ) ;`,
}

// This fails when the grammar gains a keyword that the quick reader takes for a name.
func TestEveryTokenInEveryPlaceReadsAsTheGrammarSays(t *testing.T) {
	grammar, err := os.ReadFile("grammar/grammar.js")
	if err != nil {
		t.Fatal(err)
	}
	words := []string{"", "x", "uint7", "bytes32", "ufixed8x1", "1", "1e", "0x", "0xf", "1.5", "1e3", `"`, `hex"0"`, "é"}
	for _, match := range regexp.MustCompile(`'([^' ]+)'`).FindAllStringSubmatch(string(grammar), -1) {
		words = append(words, match[1])
	}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		for _, head := range plainHeads {
			for _, token := range syntax.Tokens(head) {
				checkAgainstGrammar(t, parse(t, head[:token.Span.Start]+word+head[token.Span.End:]))
			}
		}
	}
}
