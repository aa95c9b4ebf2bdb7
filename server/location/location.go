// Package location gives each file one path, however an editor spells its URI.
package location

import (
	"path"
	"runtime"
	"strings"

	"go.lsp.dev/uri"

	"solnotice/internal/lazy"
)

var drive = lazy.Pattern(`^/[A-Za-z]:(/|$)`)

// Path returns the clean, absolute path that a URI names, if it names a place on disk.
func Path(location uri.URI) (string, bool) { return pathOn(runtime.GOOS, location) }

func pathOn(system string, location uri.URI) (string, bool) {
	parsed, err := uri.ParseStrict(string(location))
	if err != nil || !parsed.IsFile() || parsed.Path() == "/" { // the library reads an empty path as the whole disk
		return "", false
	}
	host, name := parsed.Authority(), parsed.Path()
	isLocal := host == "" || host == "localhost"
	if system != "windows" {
		return path.Clean(name), isLocal
	}
	switch name = strings.ReplaceAll(name, `\`, "/"); {
	case isLocal && drive().MatchString(name):
		// VS Code sends "c%3A" and Neovim "C:". Following a symlink, as imports do, gives the capital.
		name = strings.ToUpper(name[1:3]) + path.Clean("/"+name[3:])
	case host != "":
		name = "//" + host + path.Clean(name)
	default:
		return "", false
	}
	return strings.ReplaceAll(name, "/", `\`), true
}
