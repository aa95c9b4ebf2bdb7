package location

import (
	"testing"

	"go.lsp.dev/uri"
)

func TestEverySpellingGivesOnePath(t *testing.T) {
	for _, c := range []struct{ system, uri, want string }{
		{"windows", "file:///c%3A/My%20Vault/src/V.sol", `C:\My Vault\src\V.sol`},
		{"windows", "file:///C:/My%20Vault/lib/../src/V.sol", `C:\My Vault\src\V.sol`},
		{"windows", "file://localhost/c:/My%20Vault%5Csrc/V.sol", `C:\My Vault\src\V.sol`},
		{"windows", "file:///d%3A", `D:\`},
		{"windows", "file:///d:/../V.sol", `D:\V.sol`},
		{"windows", "file://wsl.localhost/Debian/home/V.sol", `\\wsl.localhost\Debian\home\V.sol`},
		{"windows", "file:///no/drive.sol", ""},
		{"linux", "file:///home/%C3%9C/a%23b/./V.sol", "/home/Ü/a#b/V.sol"},
		{"linux", "file://localhost/home/V.sol", "/home/V.sol"},
		{"linux", "file://elsewhere/home/V.sol", ""},
		{"linux", "file://", ""},
		{"linux", "untitled:Untitled-1", ""},
	} {
		got, ok := pathOn(c.system, uri.URI(c.uri))
		if ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%s on %s: %q, %v; want %q", c.uri, c.system, got, ok, c.want)
		}
		if ok && c.system == "windows" {
			if back, _ := pathOn(c.system, uri.FileFor(uri.PlatformWindows, got)); back != got {
				t.Errorf("%q comes back from its own URI as %q", got, back)
			}
		}
	}
}
