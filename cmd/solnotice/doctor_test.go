package main

import (
	"strings"
	"testing"

	"solnotice/internal/testkit"
)

func TestDoctorShowsTheEngineAndEachProject(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"a/foundry.toml":         "[profile.default]\nsolc = \"0.8.24\"\nremappings = [\"x/=lib/x/\"]\n[fmt]\nline_length = 90\n",
		"a/solnotice.toml":       "[rules]\nignored-doc = \"off\"\n[scope]\nevents = true\n",
		"a/src/Vault.sol":        vault,
		"a/src/Clean.sol":        clean,
		"b/hardhat.config.js":    "module.exports = {};\n",
		"b/contracts/Vault.sol":  vault,
		"empty/nothing-here.txt": "",
	})
	contains(t, s.run(0, "doctor", "--device", "cpu").stdout,
		"Drafting: ready", "Project: "+s.path("a"), "Project: "+s.path("b"), "0.8.24", "x/=lib/x/", "ignored-doc = off", "functions, events")

	type project struct {
		Root, Kind string
		Files      int
	}
	result := decode[struct {
		Model, Library, Device string
		RuntimeVersion         string `json:"runtime_version"`
		CanDraft               bool   `json:"can_draft"`
		Projects               []project
	}](t, s.run(0, "doctor", "--device", "cpu", "--format", "json"))
	equal(t, "projects", result.Projects, []project{{s.path("a"), "foundry", 2}, {s.path("b"), "hardhat", 1}})
	if !result.CanDraft || result.Model == "" || result.Library == "" || result.RuntimeVersion == "" || result.Device == "" {
		t.Errorf("the engine is described as %+v", result)
	}
	contains(t, s.in("empty").run(0, "doctor", "--device", "cpu").stdout, "files to check  0")

	s.write("a/solnotice.toml", "colour = true")
	out := s.run(2, "doctor", "--device", "cpu")
	contains(t, out.stderr, "a/solnotice.toml", "colour")
	contains(t, out.stdout, "Project: "+s.path("b"))
}

func TestWithoutTheRuntimeDraftingNamesTheCureAndTheRestWorks(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "Lock.sol": inheriting}).withoutRuntime()
	before := s.sources()
	for _, args := range [][]string{{"suggest"}, {"fix", "--yes"}, {"fix", "--diff"}, {"doctor"}} {
		contains(t, s.run(2, args...).stderr, "ONNX Runtime", "SOLNOTICE_ORT_LIBRARY")
	}
	equal(t, "files", s.sources(), before)
	contains(t, s.run(2, "doctor", "--format", "json").stdout, `"can_draft": false`)
	s.run(0, "fix")
	equal(t, "findings", s.findings(1), vaultFindings("Vault.sol"))
}

func TestAWidthThatCannotBeReadIsNotedOnce(t *testing.T) {
	s := newShell(t, testkit.Sources{".editorconfig": "[*]\nmax_line_length = wide", "A.sol": clean, "B.sol": clean})
	for _, command := range []string{"doctor", "fix"} {
		equal(t, command, strings.Count(s.run(0, command).stderr, "solnotice: .editorconfig: "), 1)
	}
}
