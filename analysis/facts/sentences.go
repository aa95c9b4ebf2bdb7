package facts

import (
	"cmp"
	"slices"
	"strings"

	"solnotice/internal/lazy"
)

// Sentences returns at most two sentences that hold for every call: who may call, then whether the contract may be
// paused. They are ASCII, with backticks only around parameters. A guard that has no plain wording gives none.
func (f *Facts) Sentences() []string {
	var who, when string
	for _, guard := range f.Guards {
		who, when = cmp.Or(who, guard.callerSentence()), cmp.Or(when, guard.pauseSentence())
	}
	return slices.DeleteFunc([]string{who, when}, func(s string) bool { return s == "" })
}

func (g Guard) callerSentence() string {
	if subject := g.subject(); subject != "" {
		return "Only " + subject + " can call this."
	}
	return ""
}

func (g Guard) pauseSentence() string {
	if g.Kind != FlagIsSet && g.Kind != FlagIsClear {
		return ""
	}
	switch name := strings.Join(words(g.Name), " "); {
	case name != "paused" && name != "is paused" && name != "contract paused":
		return ""
	case g.Kind == FlagIsSet:
		return "The contract must be paused."
	}
	return "The contract must not be paused."
}

// subject says who passes the guard, or returns "".
func (g Guard) subject() string {
	switch g.Kind {
	case CallerIs:
		return holder(words(container().ReplaceAllString(g.Name, "")))
	case CallerIsParameter:
		return "`" + g.Name + "`"
	case CallerIsThis:
		return "the contract itself"
	case CallerIsIn:
		return members(words(g.Name))
	case CallerHasRole:
		name := slices.DeleteFunc(words(g.Name), func(word string) bool { return word == "role" })
		if len(name) > 0 {
			return "accounts with the " + strings.Join(name, " ") + " role"
		}
	case CallerAdminsRole:
		return "accounts with the admin role of `" + g.Name + "`"
	}
	return ""
}

var (
	// offices are nouns that can stand for an account by themselves.
	offices = strings.Fields(`admin administrator owner operator manager minter burner pauser keeper guardian governor
		controller strategist executor relayer signer validator oracle handler updater harvester creator deployer
		developer beneficiary recipient receiver distributor maintainer moderator factory router vault timelock
		treasury bridge`)
	// standings say that an account has been let in.
	standings = strings.Fields("whitelisted allowlisted authorized authorised approved allowed trusted")
)

// holder words the name of a variable that holds one address.
func holder(name []string) string {
	if len(name) == 0 {
		return ""
	}
	last := name[len(name)-1]
	if last == "addr" || last == "address" {
		name, last = name[:len(name)-1], "address"
	}
	phrase := strings.TrimPrefix(strings.Join(name, " "), "the ")
	switch {
	case len(phrase) < 3 || last == "value" || last == "caller" || last == "sender":
		return "" // it would say nothing
	case slices.Contains(offices, last) || last == "contract" || last == "wallet" || last == "account":
		return "the " + phrase
	}
	return "the " + phrase + " address"
}

// members words the name of a mapping or set of accounts, when it plainly names who is in it.
func members(name []string) string {
	if len(name) > 1 && name[0] == "is" {
		name = name[1:]
	}
	standing := ""
	if len(name) > 0 && slices.Contains(standings, name[0]) {
		standing, name = name[0]+" ", name[1:]
	}
	switch noun := strings.Join(name, " "); {
	case standing != "" && (noun == "" || noun == "callers" || noun == "addresses" || noun == "accounts"):
		return standing + "accounts"
	case noun == "whitelist" || noun == "white list" || noun == "allowlist":
		return "accounts on the " + strings.ReplaceAll(noun, " ", "")
	case slices.Contains(offices, strings.TrimSuffix(noun, "s")) && !strings.HasSuffix(noun, "y"):
		return standing + strings.TrimSuffix(noun, "s") + "s"
	}
	return ""
}

var (
	wordPattern = lazy.Pattern(`[A-Z]+[0-9]*|[a-z]+[0-9]*|[0-9]+`)
	wordStart   = lazy.Pattern(`([A-Z])([a-z])`)
	container   = lazy.Pattern(`^_?(state|storage|store)\.`) // a struct that only holds the variables
	acronyms    = strings.Fields("DAO NFT LP ETH WETH VRF DEX AMM CEO CFO COO L1 L2 ERC20 ERC721 ERC1155")
)

// words splits a name into lower-case words, but for well-known acronyms. It drops prefixes such as s_ and i_.
func words(name string) []string {
	spaced := wordStart().ReplaceAllStringFunc(name, func(start string) string { return " " + strings.ToLower(start) })
	list := wordPattern().FindAllString(spaced, -1)
	if len(list) > 1 && len(list[0]) == 1 && strings.ContainsAny(name[:2], "_.") && name[0] != '_' {
		list = list[1:]
	}
	for i, word := range list {
		if list[i] = strings.ToUpper(word); !slices.Contains(acronyms, list[i]) {
			list[i] = strings.ToLower(word)
		}
	}
	return list
}
