package server

import (
	"encoding/json"
	"fmt"
	"strconv"

	"go.lsp.dev/uri"

	"solnotice/internal/lazy"
)

// These find members in JSON that may be damaged. None matches inside a string, where a quote has a backslash.
var (
	textMethod    = lazy.Pattern(`"method"\s*:\s*"textDocument\\?/did(Open|Change)"`)
	uriMember     = lazy.Pattern(`"uri"\s*:\s*("(?:[^"\\]|\\.)*")`)
	versionMember = lazy.Pattern(`"version"\s*:\s*(-?\d+)`)
)

// refused looks at what is left of a message that was not read, in case it carried a buffer's text.
func (s *server) refused(remains []byte, why error) {
	if method := textMethod().FindSubmatch(remains); method != nil && s.phase == serving {
		s.textLost(remains, string(method[1]) == "Open", why)
	}
}

// textLost records that the editor has a version of a buffer which we lack. Later changes would build another text than
// the editor's under the same version, and edits made for that would land in the wrong places.
func (s *server) textLost(remains []byte, opened bool, why error) {
	quoted, digits := uriMember().FindSubmatch(remains), versionMember().FindSubmatch(remains)
	var named uri.URI
	if quoted == nil || digits == nil || json.Unmarshal(quoted[1], (*string)(&named)) != nil {
		return
	}
	version, err := strconv.ParseInt(string(digits[1]), 10, 32)
	v := s.view.Load()
	b := v.lookUp(named)
	if opened && isSolidity(named, "") {
		b = &buffer{uri: named, path: v.pathFor(named)}
	}
	if err != nil || b == nil || !opened && int32(version) <= b.version {
		return
	}
	s.setBuffer(b.path, &buffer{
		uri: b.uri, path: b.path, version: int32(version),
		lost: fmt.Errorf("the text of %s did not arrive (%w): close it and open it again", b.path, why),
	})
}
