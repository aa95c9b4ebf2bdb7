package server_test

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solnotice/analysis/program"
	"solnotice/analysis/syntax"
	"solnotice/analysis/workspace"
	"solnotice/inference"
	"solnotice/internal/testkit"
)

// TestMain keeps the rule reference out of the user's own cache.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "solnotice-cache")
	if err != nil {
		log.Fatal(err)
	}
	// Go's own cache, which the build of the binary needs, would move with it.
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err := errors.Join(err, os.Setenv("GOCACHE", strings.TrimSpace(string(goCache))), os.Setenv("XDG_CACHE_HOME", cache)); err != nil {
		log.Fatal(err)
	}
	m.Run()
	_ = os.RemoveAll(cache)
}

const (
	missing   = "missing-notice"
	wholeFile = "Document the whole file (drafts are marked for review)"

	vault = `pragma solidity ^0.8.20;

contract Vault {
    function deposit(uint256 amount) external {
        amount;
    }

    /// @notice Stops all deposits.
    function pause() external {}
}
`
	documentedInterface = `pragma solidity ^0.8.20;

interface IToken {
    /// @notice Destroys ` + "`amount`" + ` tokens.
    function burn(uint256 amount) external;
}
`
	bareInterface = `pragma solidity ^0.8.20;

interface IToken {
    function burn(uint256 amount) external;
}
`
)

// token implements IToken from an import path.
func token(importPath string) string {
	return `pragma solidity ^0.8.20;
import {IToken} from "` + importPath + `";

contract Token is IToken {
    function burn(uint256 amount) external override {}
}
`
}

func vaultProject() testkit.Sources {
	return testkit.Sources{"foundry.toml": "", "src/Vault.sol": vault}
}

// fakeDrafter drafts "Runs NAME in CONTRACT.", unless draft says otherwise.
type fakeDrafter struct {
	draft   func(ctx context.Context, decl *syntax.Decl) ([]inference.Draft, error)
	llm     func(ctx context.Context) (inference.Draft, error)
	index   func(ctx context.Context) error
	devices chan string // hears each one that is set

	retriever *inference.Drafter // finds look-alikes, if set
}

func (f *fakeDrafter) Draft(ctx context.Context, _ *program.Program, decl *syntax.Decl) ([]inference.Draft, error) {
	if f.draft != nil {
		return f.draft(ctx, decl)
	}
	return []inference.Draft{{Notice: "Runs " + decl.Name + " in " + decl.Parent.Name + "."}}, nil
}

func (f *fakeDrafter) DraftAll(ctx context.Context, p *program.Program, decls []*syntax.Decl, progress func(int)) (all [][]inference.Draft, err error) {
	for _, decl := range decls {
		drafts, err := f.Draft(ctx, p, decl)
		if err != nil {
			return nil, err
		}
		all = append(all, drafts)
		progress(len(all))
	}
	return all, nil
}

// Continue ends any sentence in the same way.
func (f *fakeDrafter) Continue(_ context.Context, _ *program.Program, _ *syntax.Decl, typed string) ([]inference.Draft, error) {
	return []inference.Draft{{Notice: typed + strings.Repeat("`", strings.Count(typed, "`")%2) + "…and so on."}}, nil
}

func (f *fakeDrafter) UseDevice(device string) error {
	if f.devices != nil {
		f.devices <- device
	}
	return nil
}

func (f *fakeDrafter) Index(ctx context.Context, snapshot *workspace.Snapshot, paths []string, progress func(int, int)) error {
	switch {
	case f.index != nil:
		return f.index(ctx)
	case f.retriever != nil:
		return f.retriever.Index(ctx, snapshot, paths, progress)
	}
	return nil
}

func (f *fakeDrafter) Similar(ctx context.Context, p *program.Program, decl *syntax.Decl) (inference.Draft, bool) {
	if f.retriever == nil {
		return inference.Draft{}, false
	}
	return f.retriever.Similar(ctx, p, decl)
}

func (f *fakeDrafter) LLMModel() string {
	if f.llm == nil {
		return ""
	}
	return "tiny-chat"
}

func (f *fakeDrafter) DraftWithLLM(ctx context.Context, _ *program.Program, _ *syntax.Decl) (inference.Draft, error) {
	return f.llm(ctx)
}

// drafting returns a drafter that has the same notices for everything.
func drafting(notices ...string) *fakeDrafter {
	return &fakeDrafter{draft: func(context.Context, *syntax.Decl) (drafts []inference.Draft, _ error) {
		for _, notice := range notices {
			drafts = append(drafts, inference.Draft{Notice: notice})
		}
		return drafts, nil
	}}
}

// slowDrafter says when a draft has started, and finishes it only when told to.
func slowDrafter() (drafter *fakeDrafter, started, finish chan struct{}) {
	started, finish = make(chan struct{}, 100), make(chan struct{})
	return &fakeDrafter{draft: func(ctx context.Context, _ *syntax.Decl) ([]inference.Draft, error) {
		started <- struct{}{}
		select {
		case <-finish:
			return []inference.Draft{{Notice: "Takes its time."}}, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}}, started, finish
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}
