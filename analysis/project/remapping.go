package project

import (
	"fmt"
	"strings"

	"solnotice/analysis/safefile"
)

const remappingsFile = "remappings.txt"

// Remapping replaces Prefix with Target in the imports of files whose path starts with Context.
// Context and Target start at the project's root.
type Remapping struct {
	Context, Prefix, Target string
}

// String spells the remapping as solc reads it.
func (r Remapping) String() string {
	return strings.TrimPrefix(r.Context+":", ":") + r.Prefix + "=" + r.Target
}

func parseRemapping(text string) (Remapping, error) {
	left, target, _ := strings.Cut(text, "=")
	context, prefix, ok := strings.Cut(left, ":")
	if !ok {
		context, prefix = "", left
	}
	prefix, target = strings.TrimSpace(prefix), strings.TrimSpace(target)
	if prefix == "" || target == "" {
		return Remapping{}, fmt.Errorf("%.80q is not a remapping; expected prefix=target", text)
	}
	context = strings.TrimPrefix(strings.TrimSpace(context), "./")
	return Remapping{Context: context, Prefix: asFolder(prefix), Target: asFolder(target)}, nil
}

// asFolder adds the last slash that Foundry adds.
func asFolder(path string) string {
	if strings.HasSuffix(path, "/") || strings.HasSuffix(path, ".sol") {
		return path
	}
	return path + "/"
}

// readRemappings returns the good lines along with an error for the first bad one.
func readRemappings(path string) (remappings []Remapping, err error) {
	text, err := safefile.ReadSettings(path)
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		// Forge refuses comments, but Hardhat allows them.
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		remapping, lineErr := parseRemapping(line)
		if lineErr == nil {
			remappings = append(remappings, remapping)
		} else if err == nil {
			err = fmt.Errorf("%s:%d: %w", path, i+1, lineErr)
		}
	}
	return remappings, err
}

// remap applies the remapping that solc would choose for an import in file: the one with the longest context,
// and then the longest prefix. Of equals, Foundry passes on only the first.
func (root *folder) remap(file, importPath string) (target string, ok bool) {
	var best Remapping
	unit := relative(file, root.path)
	for _, r := range root.layout.remappings {
		if !strings.HasPrefix(importPath, r.Prefix) || !strings.HasPrefix(unit, r.Context) {
			continue
		}
		if len(r.Context) > len(best.Context) || len(r.Context) == len(best.Context) && len(r.Prefix) > len(best.Prefix) {
			best, ok = r, true
		}
	}
	return best.Target + importPath[len(best.Prefix):], ok
}
