package edit

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/natspec"
	"solnotice/internal/testkit"
)

const functionText = "function f(uint256 a) public {}"

// In these layouts F stands for the function, and "|" for a line break.
var layouts = map[string]struct{ before, after string }{
	"no doc":             {"  F", "  MARK|  /// @notice Pays.|  F"},
	"tabs":               {"\tF", "\tMARK|\t/// @notice Pays.|\tF"},
	"run":                {"  /// @dev D.|  /// @param a A.|  F", "  MARK|  /// @notice Pays.|  /// @dev D.|  /// @param a A.|  F"},
	"block":              {"  /**|   * @dev D.|   *|   * E.|   */|  F", "  MARK|  /**|   * @notice Pays.|   * @dev D.|   *|   * E.|   */|  F"},
	"one-line block":     {"  /** @dev D. */|  F", "  MARK|  /**|   * @notice Pays.|   * @dev D.|   */|  F"},
	"text on both ends":  {"  /** @dev D.|   * E. */|  F", "  MARK|  /**|   * @notice Pays.|   * @dev D.|   * E. */|  F"},
	"starless block":     {"  /**|    @dev D.|  */|  F", "  MARK|  /**|    @notice Pays.|    @dev D.|  */|  F"},
	"double stars":       {"  /**|  ** @dev D.|  */|  F", "  MARK|  /**|  ** @dev D.|  * @notice Pays.|  */|  F"},
	"empty block":        {"  /** */|  F", "  MARK|  /**|   * @notice Pays.|   */|  F"},
	"empty run":          {"  ///|  F", "  MARK|  /// @notice Pays.|  F"},
	"blank top":          {"  ///|  /// |  /// @dev D.|  F", "  MARK|  /// @notice Pays.|  /// @dev D.|  F"},
	"empty notice":       {"  /// @dev D.|  /// @notice|  F", "  MARK|  /// @dev D.|  /// @notice Pays.|  F"},
	"empty block notice": {"  /** @notice */|  F", "  MARK|  /**|   * @notice Pays.|   */|  F"},
	"swallowed tag":      {"  /// @notice|  /// @dev D.|  /// E.|  F", "  MARK|  /// @notice Pays.|  /// @dev D.|  /// E.|  F"},
	"placeholder":        {"  /// @notice TODO: ask|  /// @dev D.|  F", "  // TODO: ask|  MARK|  /// @notice Pays.|  /// @dev D.|  F"},
	"words before a tag": {"  /// Lost @dev D.|  F", "  MARK|  /// @notice Pays.|  /// Lost @dev D.|  F"},
	"ignored block":      {"  /** Old. */|  /// @dev D.|  F", "  /** Old. */|  MARK|  /// @notice Pays.|  /// @dev D.|  F"},
	"comment between":    {"  /// @dev D.|  // Note.||  F", "  MARK|  /// @notice Pays.|  /// @dev D.|  // Note.||  F"},
	"heading":            {"  //// Admin|  // More.|  F", "  //// Admin|  // More.|  MARK|  /// @notice Pays.|  F"},
	"file's style":       {"  /** G. */|  function g() public {}|  F", "  /** G. */|  function g() public {}|  MARK|  /**|   * @notice Pays.|   */|  F"},
	"after other code":   {"  uint x; F", "  uint x;|  MARK|  /// @notice Pays.|  F"},
	"after a comment":    {"  /* c */ F", "  MARK|  /// @notice Pays.|  /* c */ F"},
	"doc on the line":    {"  uint x; /** @dev D. */ F", "  uint x;|  MARK|  /**|   * @notice Pays.|   * @dev D.|   */ F"},
	"trailing comment":   {"  uint x; // X.|  F", "  uint x; // X.|  MARK|  /// @notice Pays.|  F"},
	"trailing doc":       {"  uint x; /// @dev X.|  F", "  uint x; /// @dev X.|  /// @notice Pays.|  MARK|  F"},
	"trailing bare tag":  {"  uint x; /// @dev|  F", "  uint x;|  MARK|  /// @notice Pays.|  /// @dev|  F"},
	"marked already":     {"  MARK|  /// @dev D.|  F", "  MARK|  /// @notice Pays.|  /// @dev D.|  F"},
	"not UTF-8":          {"  /// @dev caf\xe9 😀|  F", "  MARK|  /// @notice Pays.|  /// @dev caf\xe9 😀|  F"},
	"own suppression":    {"  // solnotice: ignore ignored-doc|  F", "  // solnotice: ignore ignored-doc|  MARK|  /// @notice Pays.|  F"},
	"directives": {
		"  // Why.|  // slither-disable-next-line x|  // forgefmt: disable-next-item|  /* solhint-disable-next-line */|  F",
		"  // Why.|  MARK|  /// @notice Pays.|  // slither-disable-next-line x|  // forgefmt: disable-next-item|  /* solhint-disable-next-line */|  F",
	},
	"directive for the doc": {
		"  // solhint-disable-next-line max-line-length|  /// @dev D.|  F",
		"  MARK|  // solhint-disable-next-line max-line-length|  /// @dev D.|  /// @notice Pays.|  F",
	},
}

func write(t *testing.T, text string, version natspec.Version, style Style, change Change) string {
	t.Helper()
	decl := functionF(t, text)
	e, err := NewWriter(decl.File, []natspec.Version{version}, style).Write(decl, change)
	if err != nil {
		t.Fatal(err)
	}
	edited, err := Apply(text, []Edit{e})
	if err != nil {
		t.Fatal(err)
	}
	return edited
}

func TestWriteMergesIntoEveryLayout(t *testing.T) {
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
				expand := strings.NewReplacer("|", lineBreak, "F", functionText, "MARK", Marker).Replace
				contract := func(members string) string { return expand("\uFEFFcontract C {|" + members + "|}") }
				got := write(t, contract(layout.before), natspec.Latest, Style{}, Change{Notice: "Pays.", Unreviewed: true})
				if diff := cmp.Diff(contract(layout.after), got); diff != "" {
					t.Fatalf("with %q:\n%s", lineBreak, diff)
				}
				output := testkit.MustCompile(t, testkit.SolcLatest, testkit.Sources{"C.sol": got})
				if notice := output.Notice("C.sol", "C", "f(uint256)"); notice != "Pays." {
					t.Errorf("with %q, solc reads %q", lineBreak, notice)
				}
			}
		})
	}
}

func TestWriteBreaksAOneLineContract(t *testing.T) {
	got := write(t, "contract C { "+functionText+" }", natspec.Latest, Style{TabWidth: 2}, Change{Notice: "Pays."})
	if want := "contract C {\n  /// @notice Pays.\n  " + functionText + " }"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestWriteWrapsAtTheLineLength(t *testing.T) {
	got := write(t, "contract C {\n\t"+functionText+"\n}", natspec.Latest, Style{LineLength: 30, TabWidth: 8},
		Change{Notice: "Sends it `a * 2` tokens now and some more."})
	want := "contract C {\n\t/// @notice Sends it\n\t/// `a * 2` tokens now\n\t/// and some more.\n\t" + functionText + "\n}"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// This compiler reads only the last line of a `///` run that has CRLF line endings.
func TestWriteUsesABlockWhereARunWouldSplit(t *testing.T) {
	const notice = "Pays out everything that is owed to the caller."
	for _, doc := range []string{"", "/// @dev D.\r\n"} {
		got := write(t, "contract C {\r\n"+doc+functionText+"\r\n}", 4_026, Style{LineLength: 40}, Change{Notice: notice})
		output := testkit.MustCompile(t, testkit.Solc04, testkit.Sources{"C.sol": got})
		if read := output.Notice("C.sol", "C", "f(uint256)"); gist(read) != notice || !strings.Contains(got, strings.TrimPrefix(doc, "///")) {
			t.Errorf("solc reads %q in %q", read, got)
		}
	}
}

func TestWriteInheritdocEndsItsLine(t *testing.T) {
	const head = "contract B {\n/// @notice Pays.\nfunction f(uint256 a) public virtual {}\n}\ncontract C is B {\n"
	for _, doc := range []string{"", "/** */", "/** @dev D. */", "/// \n/// \n/// @dev D.\n", "/**\n * \n */", "uint x; /// @dev X.\n", "/**\n** @dev D. */"} {
		text := head + doc + "function f(uint256 a) public override {}\n}"
		decl := functionF(t, text).File.Decls[1]
		e, err := NewWriter(decl.File, []natspec.Version{natspec.Latest}, Style{}).Write(decl.Members[len(decl.Members)-1], Change{Inheritdoc: "B"})
		if err != nil {
			t.Fatalf("%q: %v", doc, err)
		}
		got, err := Apply(text, []Edit{e})
		if err != nil {
			t.Fatal(err)
		}
		if notice := testkit.MustCompile(t, testkit.SolcLatest, testkit.Sources{"C.sol": got}).Notice("C.sol", "C", "f(uint256)"); notice != "Pays." {
			t.Errorf("solc reads %q in %q", notice, got)
		}
	}
}

func TestWriteRefuses(t *testing.T) {
	for doc, change := range map[string]Change{
		"":                            {Notice: "Ends */ early."},
		"/// @dev D.\n":               {},
		"/// @notice \n":              {Inheritdoc: "B"},
		"/// @notice\n/// @param a\n": {Notice: "Pays."}, // the @param compiles only while it is taken for the notice's text
	} {
		decl := functionF(t, "contract C {\n"+doc+functionText+"\n}")
		if e, err := NewWriter(decl.File, []natspec.Version{natspec.Latest}, Style{}).Write(decl, change); err == nil {
			t.Errorf("%q with %+v: got %+v", doc, change, e)
		}
	}
}
