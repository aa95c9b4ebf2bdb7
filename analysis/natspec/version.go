package natspec

import (
	"fmt"
	"iter"
	"slices"

	"github.com/Masterminds/semver/v3"

	"solnotice/analysis/syntax"
	"solnotice/internal/lazy"
)

// Version is a release of solc. Versions compare with < and >: 0.6.12 is 6_012.
type Version int

// The releases that changed how solc reads docs. Each is the first to behave as its name says.
const (
	CarriageReturnEndsLine  Version = 4_025
	ConstructorNotices      Version = 5_000
	ParamNameIsIdentifier   Version = 5_009 // before it, the name after @param runs to the next space
	CRLFJoinsRun            Version = 5_012
	ReturnTagsChecked       Version = 6_000
	BlankLineEndsRun        Version = 6_009
	VariableNotices         Version = 6_009
	EventNotices            Version = 6_011
	AutomaticInheritance    Version = 6_011
	BannersAreNotDocs       Version = 6_011 // `////` and `/***`
	TagMayEndDoc            Version = 6_011
	InheritdocTag           Version = 6_012
	StrictTags              Version = 7_000 // no @author on functions, no @title on variables
	InheritedReturnsRenamed Version = 7_005 // before it, inheriting a @return of another name crashes solc
	NoReturnOnModifiers     Version = 7_006
	CustomTags              Version = 8_002
	PrivateVariableNotices  Version = 8_004 // allowed again, after 0.7.0 refused them
	SeveralGetterReturns    Version = 8_005
	OptionalOverride        Version = 8_008 // implementing an interface needs no `override`
	NoReturnOnEvents        Version = 8_036

	// Latest is the newest release known. Later ones are taken to read docs as it does.
	Latest Version = 8_039
)

// turningPoints holds every release named above but Latest.
var turningPoints = []Version{
	CarriageReturnEndsLine, ConstructorNotices, ParamNameIsIdentifier, CRLFJoinsRun, ReturnTagsChecked, BlankLineEndsRun,
	VariableNotices, EventNotices, AutomaticInheritance, BannersAreNotDocs, TagMayEndDoc, InheritdocTag, StrictTags,
	InheritedReturnsRenamed, NoReturnOnModifiers, CustomTags, PrivateVariableNotices, SeveralGetterReturns,
	OptionalOverride, NoReturnOnEvents,
}

// Distinct thins out releases, given oldest first, to the newest of each stretch that reads docs alike.
func Distinct(versions []Version) []Version {
	var distinct []Version
	for i, v := range versions {
		if i+1 == len(versions) || slices.ContainsFunc(turningPoints, func(turn Version) bool { return v < turn && turn <= versions[i+1] }) {
			distinct = append(distinct, v)
		}
	}
	return distinct
}

// lastPatches holds the final release of each series.
var lastPatches = []Version{4_026, 5_017, 6_012, 7_006, Latest}

func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d", v/1_000_000, v/1_000%1_000, v%1_000)
}

// ParseVersion reads a version such as "0.8.24" or "v0.8.24+commit.e11b9ed9".
func ParseVersion(text string) (Version, bool) {
	v, err := semver.NewVersion(text)
	if err != nil || max(v.Major(), v.Minor(), v.Patch()) >= 1_000 {
		return 0, false
	}
	return Version(v.Major()*1_000_000 + v.Minor()*1_000 + v.Patch()), true
}

// Pragmas are the version constraints of a file. One that cannot be read is left out, and so allows all.
type Pragmas []*semver.Constraints

// PragmasOf reads a file's constraints.
func PragmasOf(file *syntax.File) Pragmas {
	var pragmas Pragmas
	for _, written := range slices.Compact(slices.Sorted(slices.Values(file.Versions))) { // a flattened file repeats them
		if c, err := semver.NewConstraint(unspacedOperator().ReplaceAllString(written, "$1 $2")); err == nil {
			pragmas = append(pragmas, c)
		}
	}
	return pragmas
}

// Allowed yields the known releases that satisfy every pragma, newest first. When there is none, it yields Latest.
func (p Pragmas) Allowed() iter.Seq[Version] {
	return func(yield func(Version) bool) {
		none := true
		for _, last := range slices.Backward(lastPatches) {
			for v := last; v >= last-last%1_000; v-- {
				release := semver.New(0, uint64(v/1_000), uint64(v%1_000), "", "")
				if slices.ContainsFunc(p, func(c *semver.Constraints) bool { return !c.Check(release) }) {
					continue
				}
				if none = false; !yield(v) {
					return
				}
			}
		}
		if none {
			yield(Latest)
		}
	}
}

// solc accepts `>=0.4.22<0.6.0`.
var unspacedOperator = lazy.Pattern(`([0-9xX*])([<>=^~])`)

// Publishes reports whether this release would put a notice on the declaration into userdoc.
func (v Version) Publishes(decl *syntax.Decl) bool {
	switch decl.Kind {
	case syntax.Function:
		return decl.IsPublic()
	case syntax.Variable:
		return v >= VariableNotices && decl.Parent != nil && decl.Visibility == "public"
	case syntax.Constructor, syntax.Contract, syntax.Interface, syntax.Library:
		return v >= ConstructorNotices
	case syntax.Event:
		return v >= EventNotices
	default:
		return decl.Kind == syntax.Error
	}
}
