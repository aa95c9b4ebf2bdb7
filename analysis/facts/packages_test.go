package facts_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"testing"

	"solnotice/analysis/facts"
	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/internal/testkit"
)

// tree is a program's source in memory, with relative imports.
type tree testkit.Sources

func (t tree) Read(name string) (*syntax.File, error) {
	if text, ok := t[name]; ok {
		return syntax.Parse(name, text)
	}
	return nil, fs.ErrNotExist
}
func (tree) Resolve(from, name string) (string, bool) { return path.Join(path.Dir(from), name), true }
func (tree) SolcVersion(string) string                { return "" }
func (tree) IsOwn(string) bool                        { return true }

func TestPublishedContracts(t *testing.T) {
	sources := tree(testkit.ReadTree(t, testkit.Package(t, "@openzeppelin/contracts")))
	maps.Copy(sources, testkit.ReadTree(t, testkit.Package(t, "solady")))
	sources["Mine.sol"] = `import "./token/ERC20/ERC20.sol"; import "./token/ERC20/utils/SafeERC20.sol";
		import "./access/AccessControl.sol"; import "./utils/Pausable.sol"; import "./utils/ReentrancyGuard.sol";
		import "./utils/structs/EnumerableSet.sol";
		contract Mine is ERC20, AccessControl, Pausable, ReentrancyGuard {
			using SafeERC20 for IERC20; using EnumerableSet for EnumerableSet.AddressSet;
			bytes32 constant MINTER_ROLE = keccak256("MINTER");
			EnumerableSet.AddressSet keepers;
			function mint(address to, uint n) external whenNotPaused onlyRole(MINTER_ROLE) { _mint(to, n); }
			function pull(IERC20 t, uint n) external {
				require(keepers.contains(msg.sender));
				t.safeTransferFrom(msg.sender, address(this), n);
			}
			function resume() external nonReentrant onlyRole(DEFAULT_ADMIN_ROLE) { _unpause(); }
		}`
	p := program.New(sources)
	for _, c := range []struct{ file, name, says, does string }{
		{"access/Ownable.sol", "Ownable.transferOwnership", onlyOwner, "_owner = newOwner"},
		{"access/Ownable2Step.sol", "Ownable2Step.acceptOwnership", "Only the pending owner can call this.", "_pendingOwner delete ?; _owner = caller"},
		{"access/AccessControl.sol", "AccessControl.grantRole", "Only accounts with the admin role of `role` can call this.", "_roles.hasRole[role][account] =? true"},
		{"token/ERC20/ERC20.sol", "ERC20.transfer", "", "move value this caller>to; _balances[caller] -= value; _balances[to] += value"},
		{"src/auth/Ownable.sol", "Ownable.transferOwnership", onlyOwner, ""},
		{
			"Mine.sol", "Mine.mint", "Only accounts with the minter role can call this. The contract must not be paused.",
			"mint n this ?>to; _totalSupply += n; _balances[to] += n",
		},
		{"Mine.sol", "Mine.pull", "Only keepers can call this.", "move n t caller>this"},
		{
			"Mine.sol", "Mine.resume", "Only accounts with the default admin role can call this. The contract must be paused.",
			"Uint256Slot.value = ENTERED; _paused = false; Uint256Slot.value = NOT_ENTERED",
		},
	} {
		file, err := p.File(c.file)
		if err != nil {
			t.Fatal(err)
		}
		f := facts.Of(p, p.Lookup(file, nil, c.name))
		if said(f) != c.says || effects(f) != c.does {
			t.Errorf("%s says %q and does %q, with gaps %q", c.name, said(f), effects(f), f.Gaps)
		}
	}

	plain := regexp.MustCompile("^[A-Z]([ a-zA-Z0-9]|`\\w+`)+\\.$")
	for name := range sources {
		file, err := p.File(name)
		if err != nil {
			t.Fatal(err)
		}
		for decl := range file.All() {
			if !decl.IsPublic() {
				continue
			}
			f := facts.Of(p, decl)
			if decl.Mutability == "view" && len(f.Writes)+len(f.Movements) > 0 {
				t.Errorf("%s: %s is a view, yet does %s", name, decl.Name, effects(f))
			}
			for _, sentence := range f.Sentences() {
				if !plain.MatchString(sentence) {
					t.Errorf("%s: %s says %q", name, decl.Name, sentence)
				}
			}
		}
	}
}

// Swapping tokens makes code that parses but means nonsense, as code being typed does.
func TestNonsenseHasFacts(t *testing.T) {
	sources := testkit.ReadTree(t, path.Join(testkit.Root(), "analysis", "syntax", "testdata"))
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		text := sources[name]
		tokens := syntax.Tokens(text)
		for range 200 {
			at, from := tokens[random.IntN(len(tokens))].Span, tokens[random.IntN(len(tokens))].Span
			file, err := syntax.Parse(name, text[:at.Start]+text[from.Start:from.End]+text[at.End:])
			if err != nil {
				t.Fatal(err)
			}
			p := program.Single(file)
			for decl := range file.All() {
				if f := facts.Of(p, decl); len(f.Params) != len(decl.Params) || decl.Body.Empty() && f.Complete() {
					t.Fatalf("%s in:\n%s", decl.Name, file.Text)
				}
			}
		}
	}
}
