package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"syscall"
	"time"

	"golang.org/x/net/html"
)

// parse is the benchmark's baseline. It parses each file that the query names,
// and answers with the CPU that the process spent meanwhile, collection of garbage included.
func parse(w http.ResponseWriter, r *http.Request) {
	var spent time.Duration
	var page bytes.Buffer
	for _, name := range r.URL.Query()["file"] {
		err := load(&page, name)
		before := processCPU()
		_, parseErr := html.Parse(&page)
		spent += processCPU() - before
		if err := errors.Join(err, parseErr); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	fmt.Fprint(w, spent)
}

// load reuses the buffer, so that reading makes no garbage.
func load(page *bytes.Buffer, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	page.Reset()
	_, err = page.ReadFrom(file)
	return err
}

func processCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
