package retrieval

import (
	"slices"
	"strings"
)

var opposites = strings.Fields(`add/remove add/delete add/sub increase/decrease increase/reduce increment/decrement raise/lower
	deposit/withdraw deposit/redeem mint/burn mint/redeem buy/sell borrow/repay enable/disable grant/revoke approve/revoke open/close
	start/stop start/end include/exclude activate/deactivate encode/decode pause/resume suspend/resume halt/resume accept/reject
	approve/reject allow/deny allow/block create/cancel execute/cancel enter/exit join/leave join/exit lock/release whitelist/blacklist
	push/pop max/min maximum/minimum first/last before/after up/down in/out on/off long/short floor/ceil`)

func opposed(a, b string) bool {
	for _, prefix := range []string{"un", "de", "dis"} {
		if a == prefix+b || b == prefix+a {
			return true
		}
	}
	return slices.Contains(opposites, a+"/"+b) || slices.Contains(opposites, b+"/"+a)
}
