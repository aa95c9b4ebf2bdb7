package llm

import (
	"errors"
	"fmt"
	"strings"

	"solnotice/inference/retrieval"
	"solnotice/internal/lazy"
)

var (
	// thought matches all up to the end of a model's reasoning. Some templates open the tag in the prompt.
	thought     = lazy.Pattern(`(?is)^.*(</(think|thinking|reasoning)>|\[/think\]|<\|channel\|>final<\|message\|>)`)
	openThought = lazy.Pattern(`(?i)^\s*(<(think|thinking|reasoning)>|\[think\]|<\|channel\|>)`)
	fenced      = lazy.Pattern("(?s)```(?:[\\w-]*[ \t\r]*\n)?(.*?)(?:```|$)")
	// decoration is what stands before the words on a line of a comment, a list or a quotation.
	decoration = lazy.Pattern(`^(\s|//+|/\*+|[*>#-]+\s)+|\s*\*/\s*$`)
	label      = lazy.Pattern(`(?i)^((notice|summary|answer|sure|certainly|okay)[:!,]\s*|here\b[^:]*:\s*)+`)
	// subject is the "The function" of "The function returns…", which the style leaves out.
	subject    = lazy.Pattern("^(?:The|This) (?:`?\\w+`? )?function (?:`\\w+` )?([a-z])([a-z]+s )")
	typography = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "**", "")
)

// sentenceIn finds the summary in a reply, without reasoning, fences, comment marks, labels or what follows it.
// whole says that the reply was not cut off, so that a missing full stop can be added.
func sentenceIn(reply string, whole bool) string {
	text := afterThought(reply)
	if _, notice, ok := strings.Cut(text, "@notice"); ok {
		text = notice
	} else if block := fenced().FindStringSubmatchIndex(text); block != nil && paragraph(text[:block[0]]) == "" {
		text = text[block[2]:block[3]]
	}
	text = paragraph(text)
	if strings.HasPrefix(text, `"`) {
		text, _, _ = strings.Cut(text[1:], `"`)
	}
	if m := subject().FindStringSubmatch(text); m != nil {
		text = strings.ToUpper(m[1]) + m[2] + text[len(m[0]):]
	}
	sentence, ended := retrieval.FirstSentence(text)
	if sentence != "" && (ended || whole) {
		sentence += "."
	}
	return sentence
}

// afterThought returns what follows a model's reasoning, which is nothing if that has not ended.
func afterThought(reply string) string {
	text := thought().ReplaceAllString(reply, "")
	if openThought().MatchString(text) {
		return ""
	}
	return strings.TrimSpace(text)
}

// paragraph joins the first lines that say something, up to a blank line, a tag or a fence.
func paragraph(text string) string {
	var words []string
	for line := range strings.Lines(typography.Replace(text)) {
		line = strings.TrimSpace(label().ReplaceAllString(decoration().ReplaceAllString(line, ""), ""))
		breaks := line == "" || strings.HasPrefix(line, "@") || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "function ")
		if breaks && len(words) > 0 {
			break
		}
		if !breaks && (len(words) > 0 || !strings.HasSuffix(line, ":")) {
			words = append(words, strings.Fields(line)...)
		}
	}
	return strings.Join(words, " ")
}

var (
	startsWithVerb = lazy.Pattern(`^[A-Z][a-z-]+s,? `)
	codeOrLink     = lazy.Pattern(`[{}<>\[\];=]|://|\w\.[A-Za-z]{2}|\w\(`)
)

// CheckStyle rejects what only a free-running model writes: refusals, chat, code and links.
func CheckStyle(sentence string) error {
	switch {
	case sentence == "":
		return errors.New("it is empty")
	case !startsWithVerb().MatchString(sentence) || strings.HasPrefix(sentence, "This "):
		return errors.New("it does not start with a verb such as Sets or Returns")
	case len(strings.Fields(sentence)) > maxWords:
		return fmt.Errorf("it has more than %d words", maxWords)
	case codeOrLink().MatchString(sentence):
		return errors.New("it holds code or a link")
	}
	return nil
}
