// Command bench measures the product beside its peers, and prints the table in docs/performance.md.
//
// Each figure is a ratio of two timings taken in the same run, so it carries over between machines better than a time.
package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
)

// row is one line of the table. Measured holds both sides and their ratio.
type row struct {
	work, beside, goal, measured string
	met                          bool
}

// openZeppelin is the package that every group works on.
var openZeppelin = filepath.Join("testdata", "node_modules", "@openzeppelin", "contracts")

// groups is filled by the file of each group.
var groups = map[string]func(context.Context) ([]row, error){}

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	names := os.Args[1:]
	for _, name := range names {
		if groups[name] == nil {
			log.Fatalf("no group %q; there are %v", name, slices.Sorted(maps.Keys(groups)))
		}
	}
	fmt.Println("| Work | Beside | Measured | Goal | Met |\n| --- | --- | --- | --- | --- |")
	for _, name := range names {
		rows, err := groups[name](ctx)
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		for _, r := range rows {
			fmt.Printf("| %s | %s | %s | %s | %s |\n", r.work, r.beside, r.measured, r.goal, map[bool]string{true: "yes", false: "**no**"}[r.met])
		}
	}
}
