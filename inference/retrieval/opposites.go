package retrieval

import (
	"slices"
	"strings"

	"solnotice/inference/verify"
)

// contrasts go beyond the verifier's opposite verbs, since a wrong guess here costs only a candidate.
var contrasts = strings.Fields(`add/sub increment/decrement raise/lower deposit/redeem mint/redeem suspend/resume halt/resume
	approve/reject allow/deny allow/block execute/cancel enter/exit join/leave join/exit lock/release whitelist/blacklist
	push/pop max/min maximum/minimum first/last before/after up/down in/out on/off long/short floor/ceil`)

func opposed(a, b string) bool {
	undoes := func(a, b string) bool { return a == "de"+b || a == "dis"+b || slices.Contains(contrasts, a+"/"+b) }
	return verify.Opposed(a, b) || undoes(a, b) || undoes(b, a)
}
