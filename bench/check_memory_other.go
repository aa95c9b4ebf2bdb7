//go:build !unix

package main

import (
	"math"
	"os"
)

// peakResident is not known here.
func peakResident(*os.ProcessState) float64 { return math.NaN() }
