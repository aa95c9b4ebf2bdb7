//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/term"

	"solnotice/analysis/edit"
	"solnotice/internal/testkit"
)

const (
	prompt    = "[a]ccept, [e]dit, [n]ext draft, [s]kip, [q]uit? "
	clearLine = "\x15"
	ctrlC     = "\x03"
)

// person sits at a real terminal.
type person struct {
	t        *testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	unread   string
}

func (s shell) sitDown(args ...string) *person {
	s.t.Helper()
	cmd := s.with("NO_COLOR=1").command(testkit.Binary(s.t), args...)
	keyboard, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 400})
	must(s.t, err)
	stuck := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	s.t.Cleanup(func() {
		stuck.Stop()
		_ = cmd.Process.Kill()
		_ = keyboard.Close()
	})
	return &person{t: s.t, cmd: cmd, keyboard: keyboard}
}

func (p *person) readMore() error {
	buffer := make([]byte, 4096)
	n, err := p.keyboard.Read(buffer)
	p.unread += string(buffer[:n])
	return err
}

// await returns what appears on the screen before a text.
func (p *person) await(text string) string {
	p.t.Helper()
	for {
		if screen, rest, found := strings.Cut(p.unread, text); found {
			p.unread = rest
			return screen
		}
		if err := p.readMore(); err != nil && !strings.Contains(p.unread, text) {
			p.t.Fatalf("%q never came (%v); the screen shows:\n%s", text, err, p.unread)
		}
	}
}

func (p *person) press(keys string) {
	p.t.Helper()
	_, err := p.keyboard.WriteString(keys)
	must(p.t, err)
}

// answer waits for the question, and returns the screen before it.
func (p *person) answer(keys string) string {
	p.t.Helper()
	screen := p.await(prompt)
	p.press(keys)
	return screen
}

// leave returns the rest of the screen.
func (p *person) leave(status int) string {
	p.t.Helper()
	for p.readMore() == nil {
	}
	_ = p.cmd.Wait()
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d:\n%s", got, status, p.unread)
	}
	return p.unread
}

// offered returns the draft on a screen.
func offered(screen string) string {
	lines := strings.Split(strings.TrimSpace(screen), "\n")
	return strings.TrimSpace(lines[len(lines)-1])
}

func (s shell) notices(file, contract string) map[string]string {
	s.t.Helper()
	notices := map[string]string{}
	for signature, entry := range testkit.MustCompile(s.t, testkit.SolcLatest, s.sources()).Contracts[file][contract].UserDoc.Methods {
		notices[signature] = strings.Join(strings.Fields(entry.Notice), " ")
	}
	return notices
}

func TestReviewAcceptsAndEdits(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": savedAs["CRLF"](vault), "Lock.sol": inheriting})
	p := s.sitDown("fix")
	first := p.answer("\r")
	contains(t, first, "[1/2] Vault.deposit  Vault.sol:8", "@dev No fee is taken.", "balances[msg.sender] += msg.value;")
	contains(t, p.answer("a\r"), "Type a, e, n, s or q")
	second := offered(p.answer("e\r"))
	p.await("@notice " + second)
	p.press(" */\r")
	p.await("Not accepted")
	p.press("\x7f\x7fNo fee é.\r")
	contains(t, p.leave(0), "Changed 2 files: 1 mechanical edit, 2 accepted notices.", "metadata hash")

	equal(t, "notices", s.notices("Vault.sol", "Vault"), map[string]string{
		"deposit()": offered(first), "withdraw(uint256)": second + " No fee é.", "balanceOf(address)": "Returns the balance of `account`.",
	})
	lacks(t, strings.ReplaceAll(s.read("Vault.sol"), "\r\n", ""), "\n")
	s.run(0, "check")
}

func TestEveryWayToLeaveKeepsWhatWasAccepted(t *testing.T) {
	for name, leave := range map[string]func(*person){
		"skip":              func(p *person) { p.press("s\r") },
		"quit":              func(p *person) { p.press("q\r") },
		"Ctrl-C":            func(p *person) { p.press(ctrlC) },
		"Ctrl-C in an edit": func(p *person) { p.press("e\rhalf" + ctrlC) },
		"a cancelled edit":  func(p *person) { p.press("e\r" + clearLine + "\rq\r") },
		"SIGTERM":           func(p *person) { must(p.t, p.cmd.Process.Signal(syscall.SIGTERM)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, testkit.Sources{"Vault.sol": vault})
			p := s.sitDown("fix")
			p.answer("e\r" + clearLine + "Deposits your ETH.\r")
			p.await(prompt)
			want := strings.Replace(vault, "    /// @dev", "    /// @notice Deposits your ETH.\n    /// @dev", 1)
			equal(t, "saved before leaving", s.read("Vault.sol"), want)
			leave(p)
			contains(t, p.leave(0), "1 accepted notice", "1 draft waiting")
			equal(t, "after leaving", s.read("Vault.sol"), want)
			expectCookedMode(t, p.keyboard)
		})
	}
}

// expectCookedMode compares a terminal's settings with those of a new one.
func expectCookedMode(t *testing.T, used *os.File) {
	t.Helper()
	fresh, other, err := pty.Open()
	must(t, err)
	defer func() { _, _ = fresh.Close(), other.Close() }()
	want, err := term.GetState(int(fresh.Fd()))
	must(t, err)
	got, err := term.GetState(int(used.Fd()))
	must(t, err)
	if !cmp.Equal(got, want, cmp.Comparer(func(a, b term.State) bool { return a == b })) {
		t.Error("the terminal was left in raw mode")
	}
}

func marked(names ...string) string {
	text := header + "contract A {\n"
	for _, name := range names {
		text += "    " + edit.Marker + "\n    /// @notice Old words.\n    /// @dev Kept.\n    function " + name + "() external {}\n\n"
	}
	return text + "}\n"
}

func TestReviewRevisitsMarkedDrafts(t *testing.T) {
	s := newShell(t, testkit.Sources{"A.sol": marked("keep", "reword", "pause", "skip")})
	p := s.sitDown("fix")
	contains(t, p.answer("a\r"), "[1/4] A.keep", "marked as unreviewed")
	p.answer("e\r" + clearLine + "New words.\r")
	p.answer("n\r")
	next := p.answer("a\r")
	contains(t, next, "Draft 2 of ")
	p.answer("s\r")
	contains(t, p.leave(0), "3 accepted notices", "1 earlier draft still marked")
	equal(t, "notices", s.notices("A.sol", "A"),
		map[string]string{"keep()": "Old words.", "reword()": "New words.", "pause()": offered(next), "skip()": "Old words."})
	equal(t, "@dev tags", strings.Count(s.read("A.sol"), "@dev Kept."), 4)
	left := s.findings(1)
	equal(t, "findings", left, []finding{{"unreviewed-notice", "A.sol", left[0].Line, 14, "A", "skip"}})
}

func TestReviewMarksTheDraftsThatSuggestCallsLowConfidence(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": vault, "Odd.sol": "contract Odd { function zq9(bytes7 x, int40 y) external {} }"})
	p := s.sitDown("fix")
	for _, one := range s.suggestions() {
		screen := p.answer("s\r")
		contains(t, screen, one.Contract+"."+one.Name)
		equal(t, "the mark on "+one.Name, strings.Contains(screen, "(low confidence)"), *one.LowConfidence)
	}
	contains(t, p.leave(0), "No file changed.", "3 drafts waiting")
}

func TestMarkedDraftsCanBeReviewedWithoutTheRuntime(t *testing.T) {
	s := newShell(t, testkit.Sources{"A.sol": marked("keep"), "Vault.sol": vault}).withoutRuntime()
	p := s.sitDown("fix")
	p.answer("n\r")
	contains(t, p.answer("a\r"), "No other draft: ")
	contains(t, p.leave(2), "1 accepted notice", "SOLNOTICE_ORT_LIBRARY")
	s.run(0, "check", "A.sol")
}

func TestReviewWritesOnTheInterfaceOfASoleImplementation(t *testing.T) {
	s := newShell(t, testkit.Sources{
		"IDoor.sol": header + "interface IDoor {\n    function open() external;\n}\n",
		"Door.sol": header + "import \"./IDoor.sol\";\ncontract Door is IDoor {\n    bool ajar;\n\n" +
			"    /// @dev Blocks inheritance.\n    function open() external { ajar = true; }\n}\n",
	})
	p := s.sitDown("fix")
	contains(t, p.answer("e\r"+clearLine+"Opens the door.\r"), "[1/1] Door.open", "goes on IDoor.open", "ajar = true;")
	p.leave(0)
	contains(t, s.read("IDoor.sol"), "/// @notice Opens the door.")
	equal(t, "inherited", s.notices("Door.sol", "Door"), map[string]string{"open()": "Opens the door."})
}

func TestReviewLeavesAFileThatChangedMeanwhile(t *testing.T) {
	s := newShell(t, testkit.Sources{"A.sol": marked("first"), "B.sol": marked("second")})
	p := s.sitDown("fix")
	p.await(prompt)
	s.write("A.sol", clean)
	p.press("e\r" + clearLine + "My own words.\r")
	contains(t, p.answer("a\r"), "Not saved: ", "changed since it was read", "The notice was: My own words.")
	contains(t, p.leave(2), "Changed 1 file: 1 accepted notice.")
	equal(t, "A.sol", s.read("A.sol"), clean)
	s.run(0, "check")
}

func TestATerminalGetsProgressAndHarmlessText(t *testing.T) {
	s := newShell(t, testkit.Sources{"Vault.sol": strings.Replace(vault, "No fee", "\x1b[2J", 1)})
	screen := s.sitDown("fix", "--diff").leave(0)
	contains(t, screen, "Drafting", "+    "+edit.Marker)
	p := s.sitDown("fix")
	screen += p.answer("q\r")
	p.leave(0)
	lacks(t, screen, "\x1b[2J")
	lacks(t, s.run(0, "fix", "--diff").stderr, "Drafting")
}
