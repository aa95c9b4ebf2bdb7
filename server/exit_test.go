package server_test

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"solnotice/inference/onnx"
	"solnotice/internal/testkit"
	"solnotice/server"
)

func TestTheEndOfTheInputEndsTheServerAndItsDrafts(t *testing.T) {
	drafter, started, _ := slowDrafter()
	e := start(t, setup{drafter: drafter}, vaultProject())
	e.open("src/Vault.sol")
	e.begin("textDocument/codeAction", e.actionParams("src/Vault.sol", "deposit"))
	<-started
	must(t, e.out.Close())
	must(t, e.served())
}

// Its pipes stay open, as when another child has inherited them, and nobody reads what the server writes.
func TestTheEndOfTheEditorsProcessEndsTheServer(t *testing.T) {
	process := exec.Command("cat")
	life, err := process.StdinPipe()
	must(t, errors.Join(err, process.Start()))
	e := connect(t, setup{}, vaultProject())
	e.initialize(object{"processId": process.Process.Pid})
	e.open("src/Vault.sol")
	e.expect("src/Vault.sol", missing)

	e.mu.Lock() // which the listener needs
	defer e.mu.Unlock()
	e.begin("$/lastToBeRead", nil)
	e.openText("src/Other.sol", vault)
	must(t, errors.Join(life.Close(), process.Wait()))
	if err := e.served(); !errors.Is(err, server.ErrEditorGone) {
		t.Fatalf("Serve returned %v", err)
	}
}

func TestAProcessIDFromAnotherContainerIsIgnored(t *testing.T) {
	for _, pid := range []any{math.MaxInt32, -1, 0, nil} {
		e := connect(t, setup{}, vaultProject())
		e.initialize(object{"processId": pid})
		e.open("src/Vault.sol")
		e.expect("src/Vault.sol", missing)
		must(t, e.out.Close())
		must(t, e.served())
	}
}

func TestWithoutTheRuntimeLibraryDiagnosticsGoOn(t *testing.T) {
	const name = "src/Vault.sol"
	process := exec.Command(testkit.Binary(t), "lsp")
	process.Env = append(os.Environ(), onnx.LibraryVariable+"="+filepath.Join(t.TempDir(), "absent.so"))
	e := start(t, setup{process: process}, vaultProject())
	e.open(name)
	e.expect(name, missing)
	equal(t, len(e.actions(name, "deposit")), 0)
	e.replace(name, "@notice", "@dev")
	e.expect(name, missing, missing)
	equal(t, len(e.actions(name, "pause")), 0)
	e.awaitMethod("window/showMessage") // background drafting may be the one to tell
	if shown := e.shown(); len(shown) != 1 || !strings.Contains(shown[0], onnx.LibraryVariable) {
		t.Errorf("the user was shown %q", shown)
	}
	must(t, e.out.Close())
	must(t, e.served())
}
