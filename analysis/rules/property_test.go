package rules_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/rules"
	"solnotice/internal/testkit"
)

var seed = flag.Uint64("seed", 1, "seed of the generated contracts")

type generator struct {
	*rand.Rand
	version string
	words   int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// line returns one line of doc text. Its words are unique, so that a notice shows where it came from.
func (g *generator) line() string {
	g.words++
	format := g.pick("@notice W.", "@notice W.", "W and more words.", "W", "@dev W.", "@param a W", "@return total W", "@notice W `a` é🙂")
	if g.IntN(4) == 0 {
		format = g.pick("@notice", "@notice ", "@dev", " ", "* W", "W @dev W", "W @ W", "@notice W @dev W", "W a@b.c", "@param b W", "@param a",
			"@param a: W", "@param", "@return W", "@returns W", "@author W", "@title W", "@custom:x-y W", "@custom:X W", "@\tW",
			"@inheritdoc Base", "@inheritdoc Base", "@inheritdoc Base ", "@inheritdoc C", "@inheritdoc", "@notice\tW")
	}
	return strings.ReplaceAll(format, "W", fmt.Sprintf("w%d", g.words))
}

func (g *generator) comment() string {
	var text strings.Builder
	switch opener := g.pick("///", "///", "///", "///", "/**", "/**", "//", "//", "/*", "////", "/***", ""); {
	case opener == "":
		return g.pick("\n", "\n", "/**/\n", "/** */\n", "// solnotice: ignore unknown-reference\n")
	case strings.HasPrefix(opener, "//"):
		for range 1 + g.IntN(2) {
			if g.IntN(8) == 0 {
				text.WriteString(opener + "\n") // never last: solc 0.5 would take the next line of code as text
			}
			text.WriteString(g.pick("", "  ", "\t") + opener + g.pick(" ", " ", " ", "") + g.line() + "\n")
		}
	default:
		text.WriteString(opener + g.pick(" ", "\n * ", "\n * ", "\n"))
		for range g.IntN(3) {
			text.WriteString(g.line() + g.pick("\n * ", "\n * ", "\n * ", "\n", "\n *\n * ", "\n\n", "\n ** ", "\n *"))
		}
		text.WriteString(g.line() + g.pick("\n */", "\n */", " */", "\n **/", "*/") + "\n")
	}
	return text.String()
}

// layout returns a contract with one declaration below some comments.
func (g *generator) layout() string {
	virtual, override, constructor := "", "", "constructor(uint a) public {}"
	if g.version >= "0.6" {
		virtual, override = "virtual", "override"
	}
	declarations := []string{
		"function g(uint a) public returns (uint total) {}", "function g(uint a) public returns (uint total) {}",
		"function f(uint a) public " + override + " returns (uint total) {}", "function f(uint a) public " + override + " returns (uint total) {}",
		"function g(uint a, uint) internal {}", "uint public v;", "uint v;", "event E(uint a);", "modifier m(uint a) { _; }",
		"struct S { uint a; }", "enum K { A }", constructor,
	}
	if g.version >= "0.8" {
		declarations = append(declarations, "error E(uint a);", "mapping(uint a => uint total) public v;", "receive() external payable {}")
	}
	comments := ""
	for range 1 + g.IntN(3) {
		comments += g.comment()
	}
	text := "contract Base {\n/// @notice Base.\n/// @param a Base a.\nfunction f(uint a) public " + virtual + " returns (uint total) {}\n}\n" +
		"contract C is Base {\n" + comments + g.pick(declarations...) + "\n}\n"
	return strings.ReplaceAll(text, "\n", g.pick("\n", "\n", "\r\n"))
}

func TestGeneratedLayoutsAgreeWithSolc(t *testing.T) {
	for solc, version := range compilers {
		t.Run(version, func(t *testing.T) {
			g := generator{Rand: rand.New(rand.NewPCG(*seed, 0)), version: version}
			valid, refused := memory{testkit.Sources{}, version}, 0
			for i := range 300 {
				one := memory{testkit.Sources{"C.sol": g.layout()}, version}
				findings := one.check(t, rules.InvalidTag, everything)
				if len(findings) == 0 {
					valid.sources[fmt.Sprintf("%d.sol", i)] = one.sources["C.sol"]
				} else if len(findings) == 1 && refused < 25 { // with two findings, one could be wrong unseen
					refused++
					if len(testkit.Compile(t, solc, one.sources).Errors) == 0 {
						t.Errorf("reported %q, but solc compiles:\n%s", findings[0].Message, one.sources["C.sol"])
					}
				}
			}
			if functions, lacking := agreeWithSolc(t, solc, valid); lacking == 0 || lacking == functions || refused == 0 {
				t.Errorf("the sample is one-sided: %d functions, %d without a notice, %d refused", functions, lacking, refused)
			}
			requireLosslessFixes(t, solc, valid)
		})
	}
}

func requireLosslessFixes(t *testing.T, solc testkit.Solc, before memory) {
	t.Helper()
	after := before.fixed(t)
	if diff := cmp.Diff(after.sources, after.fixed(t).sources); diff != "" {
		t.Errorf("a second run changes more:\n%s", diff)
	}
	changed := maps.Clone(before.sources)
	maps.DeleteFunc(changed, func(name, text string) bool { return after.sources[name] == text })
	if len(changed) == 0 {
		t.Fatal("nothing was fixed")
	}
	fixed := testkit.Sources{}
	for name := range changed {
		fixed[name] = after.sources[name]
	}
	was, now := testkit.MustCompile(t, solc, changed), testkit.MustCompile(t, solc, fixed)
	for name := range changed {
		words := func(text string) []string {
			return slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("/* \t\r\n", r) }))
		}
		old, updated := was.Contracts[name]["C"], now.Contracts[name]["C"]
		kept := slices.Equal(words(changed[name]), words(fixed[name])) && includes(updated.DevDoc, old.DevDoc)
		for signature, entry := range old.UserDoc.Methods {
			kept = kept && includes(updated.UserDoc.Methods[signature].Notice, entry.Notice)
		}
		if !kept {
			t.Errorf("the fix loses something:\n%s\nbecame:\n%s", changed[name], fixed[name])
		}
	}
}

// includes reports whether a JSON value has every entry of another.
func includes(whole, part any) bool {
	entries, ok := part.(map[string]any)
	if !ok {
		return strings.TrimSpace(fmt.Sprint(whole)) == strings.TrimSpace(fmt.Sprint(part))
	}
	have, _ := whole.(map[string]any)
	for key, value := range entries {
		if !includes(have[key], value) {
			return false
		}
	}
	return true
}

// hierarchy returns contracts that inherit from earlier ones, and declare or override two overloads of f.
// A few have no C3 order, and do not compile.
func (g *generator) hierarchy() string {
	var text strings.Builder
	types := []string{"uint", "address"}
	const size = 7
	// For each overload and contract: the contracts whose declarations are nearest, and all that lie above.
	var nearest, above [2][size][]string
	for i := range size {
		name := fmt.Sprintf("C%d", i)
		var bases []int
		var baseNames []string
		for base := range i {
			if g.IntN(5) < 2 {
				bases, baseNames = append(bases, base), append(baseNames, fmt.Sprintf("C%d", base))
			}
		}
		text.WriteString("contract " + name)
		if len(bases) > 0 {
			text.WriteString(" is " + strings.Join(baseNames, ", "))
		}
		text.WriteString(" {\n")
		for overload, paramType := range types {
			var overridden, ancestors []string
			for _, base := range bases {
				overridden, ancestors = append(overridden, nearest[overload][base]...), append(ancestors, above[overload][base]...)
			}
			overridden, ancestors = slices.Compact(slices.Sorted(slices.Values(overridden))), slices.Compact(slices.Sorted(slices.Values(ancestors)))
			nearest[overload][i], above[overload][i] = overridden, ancestors
			if len(overridden) < 2 && g.IntN(3) == 0 {
				continue
			}
			nearest[overload][i], above[overload][i] = []string{name}, append(ancestors, name)
			text.WriteString(g.member(name, paramType, overridden, ancestors))
		}
		text.WriteString("}\n")
	}
	return text.String()
}

func (g *generator) member(contract, paramType string, overridden, ancestors []string) string {
	doc := g.pick("", "", "", "/// @notice "+contract+" "+paramType+".\n", "/// @notice "+contract+" "+paramType+".\n", "/// @dev D.\n", "///\n/// @dev D.\n")
	keywords := ""
	if g.version >= "0.6" {
		keywords = "virtual"
		if len(overridden) > 0 {
			keywords += " override(" + strings.Join(overridden, ", ") + ")"
			if g.IntN(3) == 0 {
				doc += "/// @inheritdoc " + g.pick(ancestors...) + "\n"
			}
		}
	}
	return doc + "function f(" + paramType + g.pick(" a", " a", " a", " a", " b", "") + ") public " + keywords + " {}\n"
}

func TestGeneratedHierarchiesAgreeWithSolc(t *testing.T) {
	for _, solc := range []testkit.Solc{testkit.SolcLatest, testkit.Solc06, testkit.Solc05} {
		t.Run(compilers[solc], func(t *testing.T) {
			g := generator{Rand: rand.New(rand.NewPCG(*seed, 1)), version: compilers[solc]}
			m := memory{testkit.Sources{}, g.version}
			for i := range 30 {
				text := g.hierarchy()
				errors := testkit.Compile(t, solc, testkit.Sources{"C.sol": text}).Errors
				if !strings.Contains(strings.Join(errors, ""), "Linearization") {
					m.sources[fmt.Sprintf("%d.sol", i)] = text
				}
			}
			if functions, lacking := agreeWithSolc(t, solc, m); lacking == 0 || lacking == functions {
				t.Errorf("the sample is one-sided: %d of %d functions lack a notice", lacking, functions)
			}
		})
	}
}
