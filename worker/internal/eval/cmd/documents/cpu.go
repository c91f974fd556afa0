//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cpu takes turns with pdftotext on each file, so that both meet the same machine.
func (r reader) cpu(dir, book string) error {
	files, err := filesIn(dir, "*.pdf")
	if err != nil {
		return err
	}
	if _, err := r.timed(files[0], ""); err != nil { // loads the engine
		return err
	}
	var ours, theirs time.Duration
	for _, file := range slices.Repeat(files, 3) {
		spent, err := r.timed(file, "")
		peer := exec.Command("pdftotext", "-layout", file, "-")
		if err := cmp.Or(err, peer.Run()); err != nil {
			return err
		}
		ours += spent
		theirs += peer.ProcessState.UserTime() + peer.ProcessState.SystemTime()
	}
	fmt.Printf("%d files: %.2f times the CPU of pdftotext -layout\n", len(files), float64(ours)/float64(theirs))
	whole, err := r.timed(book, "")
	if err != nil {
		return err
	}
	runtime.GC()
	first, err := r.timed(book, "1")
	fmt.Printf(
		"%s: page 1 takes %v, which is %.3f of the whole\n", filepath.Base(book), first, float64(first)/float64(whole),
	)
	return err
}

func (r reader) timed(file, pages string) (time.Duration, error) {
	before := processCPU()
	_, err := r.read(file, pages)
	return processCPU() - before, err
}

func processCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
