package server_test

import (
	"fmt"
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

const typingIn = "src/Typing.sol"

// openAt opens a text in which | is the cursor and ´ a backtick, and returns the parameters of a request there.
func (e *editor) openAt(text string) object {
	before, after, _ := strings.Cut(ticks(text), "|")
	e.openText(typingIn, before+after)
	return object{"textDocument": e.document(typingIn), "position": e.positionOf(before, len(before)).wire(), "context": object{"triggerKind": 1}}
}

func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

func (e *editor) ghostText(params object) (edits []textEdit) {
	e.t.Helper()
	var items []struct {
		InsertText string
		Range      textRange
		Command    any
	}
	e.call("textDocument/inlineCompletion", params, &items)
	for _, item := range items {
		equal(e.t, item.Command, nil)
		equal(e.t, item.Range.End.Line, item.Range.Start.Line)
		edits = append(edits, textEdit{Range: item.Range, NewText: item.InsertText})
	}
	return edits
}

type completionItem struct {
	Label, FilterText string
	InsertTextFormat  int
	TextEdit          textEdit
}

func (e *editor) completions(params object) []completionItem {
	e.t.Helper()
	var list struct{ Items []completionItem }
	e.call("textDocument/completion", params, &list)
	return list.Items
}

func above(doc string) string {
	return "pragma solidity ^0.8.20;\ncontract C {\n  " + strings.ReplaceAll(doc, "\n", "\n  ") +
		"\n  function send(address to, uint amount) public returns (bool ok) {}\n  /** Stops. */\n  function stop() public {}\n}\n"
}

func TestGhostTextAndCompletionFinishWhatIsTyped(t *testing.T) {
	const sends = "Sends ´amount´ away."
	for typed, want := range map[string]string{
		"///|":                          "/// @notice " + sends,
		"/// |  ":                       "/// @notice " + sends,
		"/// @no|":                      "/// @notice " + sends,
		"/// @notice|":                  "/// @notice " + sends,
		"/// @notice |":                 "/// @notice " + sends,
		"/// @notice Sen|":              "/// @notice " + sends,
		"/// Sends |":                   "/// " + sends,
		"/// @notice Sends ´|´":         "/// @notice " + sends,
		"/// @notice Sends ´am|´":       "/// @notice " + sends,
		"/// @notice Sends ´am|":        "/// @notice " + sends,
		"/// @notice Sends\n/// ´a|":    "/// @notice Sends\n/// ´amount´ away.",
		"/// @notice Pays 😀 |":          "/// @notice Pays 😀 …and so on.",
		"/// |\n/// @dev Cheap.":        "/// @notice " + sends + "\n/// @dev Cheap.",
		"/// @dev Cheap.\n/// |":        "/// @dev Cheap.\n/// @notice " + sends,
		"///\n/// |":                    "///\n/// @notice " + sends,
		"/**| */":                       "/** @notice " + sends + " */",
		"/** |*/":                       "/** @notice " + sends + " */",
		"/** Sends ´|´ */":              "/** " + sends + " */",
		"/**|":                          "/** @notice " + sends + " */",
		"/**\n * |\n */":                "/**\n * @notice " + sends + "\n */",
		"/**\n *|\n * @dev Cheap.\n */": "/**\n * @notice " + sends + "\n * @dev Cheap.\n */",
		"/**\n * @notice S|":            "/**\n * @notice " + sends + "\n */",
		"/**\nSends|\n*/":               "/**\n" + sends + "\n*/",
	} {
		t.Run(typed, func(t *testing.T) {
			e := start(t, setup{drafter: drafting(ticks(sends))}, vaultProject())
			for _, ending := range []string{"\n", "\r\n"} {
				saved := strings.NewReplacer("\n", ending)
				ghosts := e.ghostText(e.openAt(saved.Replace(above(typed))))
				equal(t, len(ghosts), 1)
				e.edit(typingIn, ghosts[0])
				equal(t, e.texts[typingIn], ticks(saved.Replace(above(want))))

				items := e.completions(e.openAt(saved.Replace(above(typed))))
				e.edit(typingIn, items[len(items)-1].TextEdit)
				equal(t, e.texts[typingIn], ticks(saved.Replace(above(want))))
			}
		})
	}
}

func TestWhereGhostTextStaysSilent(t *testing.T) {
	e := start(t, setup{}, vaultProject())
	for _, typed := range []string{
		"|", "// |", "/|//", "//// |", "/* | */", "/** */|", "/** *|/", "uint x; /// |", "/// @dev |", "/// @dev Very\n/// cheap|", "/// @param to |",
		"/// @notice Se|nds.", "/// |\n/// @notice Sends.", "/// @notice Sends.\n/// |", "/// @notice Sends|\n/// more.", "/// @notice a@b |",
		"/// @dev One.\n/// |\n/// Two.", "/** @dev Hidden. */\n/// |", "/// |\n/** @dev Read. */", "/// @notice Runs send in C.|´",
		"/// |\nfunction inner() internal {}", "/// |\nmodifier m() { _; }", "function f() public {\n/// |\n}",
	} {
		if ghosts := e.ghostText(e.openAt(above(typed))); ghosts != nil {
			t.Errorf("%q: %+v", typed, ghosts)
		}
	}
}

func TestGhostTextWrapsAsAFixDoes(t *testing.T) {
	const wrapped = "/// @notice Sends every token that the\n/// caller holds for $1 to ´to´."
	files := testkit.Sources{"solnotice.toml": "line-length = 40"}
	drafter := drafting(ticks("Sends every token that the caller holds for $1 to ´to´."))
	unstyled := strings.NewReplacer("/** Stops. */", "")

	e := start(t, setup{drafter: drafter, snippets: true, name: "Neovim"}, files)
	params := e.openAt(strings.ReplaceAll(unstyled.Replace(above("/// @notice Sends ev|")), "\n", "\r\n"))
	equal(t, e.ghostText(params)[0].NewText, ticks("ery token that the\n  /// caller holds for $1 to ´to´."))
	item := e.completions(params)[0]
	equal(t, fmt.Sprint(item.InsertTextFormat, item.TextEdit.NewText), ticks("2every token that the\n/// caller holds for \\$1 to ´to´."))

	e.edit(typingIn, e.ghostText(e.openAt(unstyled.Replace(above("///|"))))[0])
	equal(t, e.texts[typingIn], ticks(unstyled.Replace(above(wrapped))))
}

// Every suggestion is accepted in turn, and solc says what the override's docs have become.
func TestNoSuggestionLosesInheritedDocs(t *testing.T) {
	const devdoc, notice = "/// @dev Cheap.\n/// @param amount How many.\n", "/// @notice Burns.\n"
	const drafted = "Runs burn in Token."
	for _, c := range []struct {
		solc         testkit.Solc
		pragma, base string
		typed        string
		want         []string
	}{
		{testkit.SolcLatest, "^0.8.20", devdoc, "///|", []string{drafted}},
		{testkit.SolcLatest, "^0.8.20", devdoc, "/// @notice Runs |", []string{drafted}},
		{testkit.SolcLatest, "^0.8.20", devdoc, "/** | */", []string{drafted}},
		{testkit.SolcLatest, "^0.8.20", devdoc, "/**\n * Runs|  \n */", []string{drafted}},
		{testkit.SolcLatest, "^0.8.20", devdoc, "/// |\n/// @inheritdoc Base", []string{drafted}},
		{testkit.Solc06, ">=0.6.11 <0.7.0", devdoc, "///|", []string{drafted}},
		{testkit.SolcLatest, "^0.8.20", notice + devdoc, "/// |", []string{"Burns."}},
		{testkit.SolcLatest, "^0.8.20", notice + devdoc, "/**| */", []string{"Burns."}},
		{testkit.SolcLatest, "^0.8.20", notice + devdoc, "/// @notice |", nil},
		{testkit.SolcLatest, "^0.8.20", notice + devdoc, "/// |\n/// @inheritdoc Base", nil},
		{testkit.SolcLatest, "^0.8.20", notice + devdoc, "/// @notice Runs|", []string{drafted}},
		{testkit.SolcLatest, "^0.8.20", notice + devdoc, "/// @dev Cheap.\n/// @param amount How many.\n/// |", []string{"Burns.", drafted}},
	} {
		t.Run(c.typed, func(t *testing.T) {
			text := fmt.Sprintf("pragma solidity %s;\ncontract Base {\n%sfunction burn(uint amount) public virtual {}\n}\n"+
				"contract Token is Base {\n%s\nfunction burn(uint amount) public override {}\n}\n", c.pragma, c.base, c.typed)
			e := start(t, setup{}, vaultProject())
			var notices []string
			for _, ghost := range e.ghostText(e.openAt(text)) {
				e.openAt(text)
				e.edit(typingIn, ghost)
				notices = append(notices, burnKeepsItsDevdoc(t, c.solc, e.texts[typingIn]))
			}
			equal(t, notices, c.want)
		})
	}
}

// burnKeepsItsDevdoc returns the notice of Token.burn.
func burnKeepsItsDevdoc(t *testing.T, solc testkit.Solc, text string) string {
	t.Helper()
	output := testkit.MustCompile(t, solc, testkit.Sources{typingIn: text})
	contracts := output.Contracts[typingIn]
	equal(t, contracts["Token"].DevDoc["methods"], contracts["Base"].DevDoc["methods"])
	return strings.TrimSpace(output.Notice(typingIn, "Token", "burn(uint256)"))
}

func TestParameterNamesFollowABacktick(t *testing.T) {
	e := start(t, setup{ghosts: true}, vaultProject())
	for typed, want := range map[string]string{
		"/// @notice Sends ´|":              "/// @notice Sends ´amount´",
		"/// @notice Sends ´|´ to ´to´.":    "/// @notice Sends ´amount´ to ´to´.",
		"/// @notice Sends ´a| to ´to´.":    "/// @notice Sends ´amount´ to ´to´.",
		"/** @dev Checks ´am|nt´ first. */": "/** @dev Checks ´amount´ first. */",
		"/// @notice Sends ´to´|":           "",
		"// Sends ´|":                       "",
	} {
		params := e.openAt(above(typed))
		params["context"] = object{"triggerKind": 2, "triggerCharacter": "`"}
		items := e.completions(params)
		if want == "" {
			equal(t, len(items), 0)
			continue
		}
		equal(t, len(items), 3)
		equal(t, []string{items[0].Label, items[1].Label, items[2].Label}, []string{"to", "amount", "ok"})
		e.edit(typingIn, items[1].TextEdit)
		equal(t, e.texts[typingIn], ticks(above(want)))
	}
}

// Whatever is typed, and wherever the cursor is, accepting leaves code that compiles and every other doc as it was.
func TestGhostTextAtEveryPlaceInAFile(t *testing.T) {
	const text = "contract C {\n/// \nfunction a() public {}\n/**\n *\n * @dev Kept.\n *\n */\nfunction b() public {}\n/** */ function c() public {}\n}"
	e := start(t, setup{}, vaultProject())
	accepted := 0
	for offset := range len(text) + 1 {
		for _, ghost := range e.ghostText(e.openAt(text[:offset] + "|" + text[offset:])) {
			accepted++
			e.edit(typingIn, ghost)
			output := testkit.MustCompile(t, testkit.SolcLatest, testkit.Sources{typingIn: e.texts[typingIn]})
			contract := output.Contracts[typingIn]["C"]
			equal(t, strings.Join(strings.Fields(fmt.Sprint(contract.DevDoc["methods"])), ""), "map[b():map[details:Kept.]]")
			equal(t, len(contract.UserDoc.Methods), 1)
		}
	}
	equal(t, accepted, 9)
}
