package smartdoc

import (
	"slices"
	"strings"
	"testing"
)

func pair(code, notice string) Pair { return Pair{strings.Fields(code), strings.Fields(notice)} }

var train = []Pair{
	pair("function burn ( uint value ) { supply -= value ; }", "Burns value tokens"),
	pair("function mint ( uint value ) { supply += value ; }", "Mints value tokens"),
}

func TestARareWordIsCopiedBackExactly(t *testing.T) {
	v := NewVocabulary(train)
	p := pair("function take ( uint _newCap ) { }", "_newCap tokens")
	source, target, rare := v.Encode(p)
	if !slices.Contains(source, target[0]) || target[1] >= v.Generated || !slices.Equal(v.Decode(target, rare), p.Notice) {
		t.Errorf("source %v, target %v, rare %v", source, target, rare)
	}
}

func TestTheModelWinsOnlyOverAFarNeighbour(t *testing.T) {
	index, vote, model := NewIndex(train), Vote{Sharpness: 8, Model: 0.5}, []string{"Pauses"}
	for code, want := range map[string]string{
		"function burn ( uint value ) { supply -= value ; }": "Burns value tokens",
		"function pause ( ) { paused = true ; }":             "Pauses",
	} {
		if got := strings.Join(vote.Choose(index.Nearest(strings.Fields(code)), model), " "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
