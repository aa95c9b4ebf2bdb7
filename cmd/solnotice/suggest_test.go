package main

import (
	"fmt"
	"testing"

	"solnotice/internal/testkit"
)

type suggestion struct {
	File                            string
	Line                            int
	Contract, Name, Summary, Notice string
	Source                          string
	LowConfidence                   *bool `json:"low_confidence"`
	Alternatives                    []struct{ Notice string }
}

func (s shell) suggestions(paths ...string) []suggestion {
	s.t.Helper()
	out := s.run(0, append([]string{"suggest", "--format", "json"}, paths...)...)
	all := decode[struct{ Suggestions []suggestion }](s.t, out).Suggestions
	for _, one := range all {
		if one.Summary == "" || one.Source == "" || one.LowConfidence == nil || one.Alternatives == nil {
			s.t.Errorf("incomplete: %+v", one)
		}
		contains(s.t, one.Notice, one.Summary)
		for _, other := range one.Alternatives {
			if other.Notice == one.Notice {
				s.t.Errorf("%s has the same choice twice: %q", one.Name, one.Notice)
			}
		}
	}
	return all
}

func TestSuggestCoversInterfacesOverridesAndMissingBases(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"Lock.sol":   inheriting,
		"Orphan.sol": "import \"gone/Base.sol\";\ncontract Orphan is Base {\n    function pause() public override {}\n}\n",
		"Pair.sol":   "interface IPair {\n    function sync() external;\n}\ncontract Pair is IPair {\n    function sync() external {}\n}\n",
	})
	before := s.sources()
	all := s.suggestions()
	var places []string
	for _, one := range all {
		places = append(places, fmt.Sprintf("%s:%d %s.%s", one.File, one.Line, one.Contract, one.Name))
	}
	equal(t, "places", places, []string{"Lock.sol:11 Lock.lock", "Orphan.sol:3 Orphan.pause", "Pair.sol:2 IPair.sync", "Pair.sol:5 Pair.sync"})
	equal(t, "the inherited one", []string{all[0].Notice, all[0].Source}, []string{"Locks the door.", "author"})
	equal(t, "the interface's draft", all[2].Notice, all[3].Notice)
	contains(t, s.run(0, "suggest").stdout,
		"Lock.sol:11: Lock.lock() [author, by @inheritdoc ILock]\n    /// @notice Locks the door.\n", all[1].Notice, "Read 3 files: 4 drafts.")
	equal(t, "files", s.sources(), before)
}

func TestSuggestWithNothingToDoNeedsNoModel(t *testing.T) {
	s := newShell(t, testkit.Sources{"Clean.sol": clean}).withoutRuntime()
	contains(t, s.run(0, "suggest").stdout, "nothing lacks a notice")
	contains(t, s.run(0, "suggest", "--format", "json").stdout, `"suggestions": []`)
}

func TestSuggestDraftsAllOfUniswap(t *testing.T) {
	dir := testkit.Package(t, "@uniswap/v2-periphery")
	s := shell{t: t, dir: dir}
	drafted, fromModel := map[finding]bool{}, 0
	all := s.suggestions()
	for _, one := range all {
		drafted[finding{File: one.File, Line: one.Line, Contract: one.Contract, Name: one.Name}] = true
		if one.Source == "model" {
			fromModel++
		}
	}
	missing := 0
	for _, f := range s.findings(1) {
		if f.Rule != "missing-notice" {
			continue
		}
		missing++
		if f.Rule, f.Column = "", 0; !drafted[f] {
			t.Errorf("no draft for %+v", f)
		}
	}
	if missing < 100 || fromModel*100 < len(all)*80 {
		t.Errorf("%d notices are missing, and the model wrote %d of %d drafts", missing, fromModel, len(all))
	}
}
