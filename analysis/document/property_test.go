package document

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

// A layout is what stands between the previous member and a function. "|" is a line break, "#" a unique word, and TAGS
// a set of devdoc tags.
var (
	tidyLayouts = []string{
		"|", "|", "|", "|", "|/// TAGS|", "|/// TAGS|", "|/**| * TAGS| */|", "|/** @dev # */|", "|// Note #.|",
		"|/// @notice Does # with `a`.|", "|/// @notice Does #.|/// TAGS|", "|/**| * Does #.| */|",
		"|// solhint-disable-next-line func-name-mixedcase|", "|/// TAGS|// slither-disable-next-line #|",
	}
	untidyLayouts = []string{
		" ", " /* # */ ", " // Trails #.|", " /// @dev Trails #.|", " /** @dev # */ ", "|/* # */ ", "|/** */|", "|///|", "|/// @notice |",
		"|/** @notice */|", "|/// @dev #|/// @notice |", "|/**|  @dev #|  more #|*/|", "|/** @dev #| * more # */|", "|/**| *| * @dev #| *| */|",
		"|/** Old #. */|/// TAGS|", "|/// @dev #||// Note #.||", "|/// @dev Old #.|/**| * @dev #| */|", "|/// Lost # @dev #|",
		"|// @dev #|", "|// @notice Plain #.|", "|//// Banner #|", "|/*** Banner # */|", "|/**/|", "|/// @dev café 😀 #|", "|// caf\xe9 #|",
		"|///@dev #|", "|/// @dev #|///|/// more #|", "|/**| * | * @dev #| */|", "|/// @dev See a@b.c and */ #|", "|/// @dev #||/// @dev #|",
	}
)

// generator writes a hierarchy of contracts that override the same few functions, one contract a file.
type generator struct {
	*rand.Rand
	solc      testkit.Solc
	layouts   []string
	words     int
	contracts []*generatedContract
}

type generatedContract struct {
	name        string
	isInterface bool
	bases       []*generatedContract
	declares    map[string]bool
}

// nearest returns the contracts whose declarations of a function c would override.
func (c *generatedContract) nearest(function string) (found []*generatedContract) {
	for _, base := range c.bases {
		if base.declares[function] {
			found = append(found, base)
		} else {
			found = append(found, base.nearest(function)...)
		}
	}
	slices.SortFunc(found, func(a, b *generatedContract) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(found)
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func generate(solc testkit.Solc, seed uint64, layouts []string) testkit.Sources {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), solc: solc, layouts: layouts}
	files := testkit.Sources{}
	for i := range 7 {
		c := &generatedContract{name: fmt.Sprintf("C%d", i), isInterface: i < 2, declares: map[string]bool{}}
		if i >= 2 || i == 1 && g.modern() && g.IntN(2) == 0 {
			// One or two earlier contracts, which makes chains and diamonds.
			first, second := g.IntN(i), pick(g, i-1, g.IntN(i))
			c.bases = slices.Compact([]*generatedContract{g.contracts[min(first, second)], g.contracts[max(first, second)]})
			if last := len(c.bases) - 1; g.IntN(2) == 0 || !g.modern() && !c.bases[last].isInterface {
				c.bases = c.bases[last:] // old compilers refuse some diamonds
			}
		}
		g.contracts = append(g.contracts, c)
		files[c.name+".sol"] = g.file(c)
	}
	return files
}

func (g *generator) modern() bool { return g.solc == testkit.SolcLatest || g.solc == testkit.Solc06 }

func (g *generator) file(c *generatedContract) string {
	text := "pragma solidity " + releases[g.solc] + ";\n"
	names := map[*generatedContract]string{}
	name := func(base *generatedContract) string {
		if names[base] == "" {
			names[base] = base.name
			switch path := `"./` + base.name + `.sol"`; {
			case g.modern() && g.IntN(4) == 0:
				names[base] = "Old" + base.name
				text += "import {" + base.name + " as " + names[base] + "} from " + path + ";\n"
			case g.modern() && g.IntN(4) > 0:
				text += "import {" + base.name + "} from " + path + ";\n"
			default:
				text += "import " + path + ";\n"
			}
		}
		return names[base]
	}
	body := "contract " + c.name
	if c.isInterface {
		body = "interface " + c.name
	} else if g.modern() {
		body = "abstract " + body
	}
	for i, base := range c.bases {
		body += []string{" is ", ", "}[i] + name(base)
	}
	body += " {"
	lineBreak := "\n" + pick(g, "    ", "  ", "\t")
	for _, function := range []string{"f", "g", "h", "k"} {
		var overridden []string
		nearest := c.nearest(function)
		if len(nearest) < 2 && g.IntN(3) == 0 {
			continue
		}
		if len(nearest) > 1 {
			for _, base := range nearest {
				overridden = append(overridden, name(base))
			}
		}
		c.declares[function] = true
		body += strings.ReplaceAll(g.function(c, function, len(nearest) > 0, overridden), "|", lineBreak)
	}
	text += body + "\n}\n"
	if len(g.layouts) > len(tidyLayouts) {
		text = pick(g, "", "", "\uFEFF") + strings.ReplaceAll(text, "\n", pick(g, "\n", "\n", "\r\n"))
	}
	return text
}

func (g *generator) function(c *generatedContract, name string, overrides bool, overridden []string) string {
	layout := pick(g, g.layouts...)
	param, result := pick(g, "a", "a", "a", "a", "_b", ""), ""
	if g.solc == testkit.Solc04 && strings.Contains(layout, "and */") {
		layout = "|" // with CRLF, this compiler needs a block, which cannot hold that text
	}
	if strings.Contains(layout, "`a`") {
		param = "a"
	}
	if g.solc == testkit.SolcLatest {
		result = pick(g, "", "", "sum", "total")
	}
	tags := []string{"@dev Detail #."}
	if param != "" && g.IntN(2) == 0 {
		tags = append(tags, "@param "+param+" Input #.")
	}
	if g.IntN(2) == 0 {
		tags = append(tags, strings.TrimSpace("@return "+result)+" Output #.")
	}
	if g.solc == testkit.SolcLatest && g.IntN(4) == 0 {
		tags = append(tags, "@custom:audit Seen #.")
	}
	tags = tags[g.IntN(len(tags)):]
	bullet := "|/// "
	if strings.Contains(layout, " * TAGS") {
		bullet = "| * "
	}
	text := strings.Replace(layout, "TAGS", strings.Join(tags, bullet), 1)
	for strings.Contains(text, "#") {
		g.words++
		text = strings.Replace(text, "#", fmt.Sprint("w", g.words), 1)
	}
	text += "function " + name + "(" + strings.TrimSpace("uint256 "+param) + ") external"
	if g.modern() {
		if !c.isInterface {
			text += " virtual"
		}
		if len(overridden) > 0 {
			text += " override(" + strings.Join(overridden, ", ") + ")"
		} else if overrides {
			text += " override"
		}
	}
	text += " returns (" + strings.TrimSpace("uint256 "+result) + ")"
	if c.isInterface {
		return text + ";"
	}
	return text + pick(g, " { return 1; }", " { return 2; }", " {}", " { revert(); }")
}

func TestGeneratedHierarchies(t *testing.T) {
	for solc, seeds := range map[testkit.Solc]uint64{testkit.SolcLatest: 100, testkit.Solc06: 25, testkit.Solc05: 25, testkit.Solc04: 25} {
		for seed := range seeds {
			t.Run(fmt.Sprint(solc, "/", seed), func(t *testing.T) {
				layouts := slices.Concat(tidyLayouts, tidyLayouts, untidyLayouts)
				fixAndVerify(t, solc, generate(solc, seed, layouts), wordy)
			})
		}
	}
}
