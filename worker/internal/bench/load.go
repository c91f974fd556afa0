package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/askvalet/valet/worker/internal/eval/corpus"
)

func (b *bench) file(name string) func(int) string {
	return func(int) string { return b.site.url(0, name) }
}

func (b *bench) medianPage(int) string {
	bySize := slices.SortedFunc(slices.Values(b.pages), func(p, q corpus.Page) int { return len(p.HTML) - len(q.HTML) })
	return b.site.page(slices.IndexFunc(b.pages, func(p corpus.Page) bool { return p.ID == bySize[len(bySize)/2].ID }))
}

// firstAnswer reports the median of five starts.
func (b *bench) firstAnswer(what string, start func() (*process, error)) error {
	var cpu []time.Duration
	var peak []int
	for range 5 {
		valet, err := start()
		if err != nil {
			return err
		}
		_, err = valet.load(1, 1, b.medianPage)
		cpu, peak = append(cpu, valet.cpu()), append(peak, valet.peakMiB())
		if valet.stop(); err != nil {
			return err
		}
	}
	slices.Sort(cpu)
	slices.Sort(peak)
	report(what, "%.0f ms of CPU, %d MiB", ms(cpu[2]), peak[2])
	return nil
}

func (b *bench) coldStart() error {
	return b.firstAnswer("from start to the answer for the median page", b.worker)
}

func (b *bench) memory() error {
	const inFlight = 200
	flood := func(what string, calls int, target func(int) string) error {
		return b.withWorker(func(valet *process) error {
			_, err := valet.load(calls, inFlight, target)
			s, statsErr := valet.stats()
			report(what, "%d MiB at most; %d of %d ok", valet.peakMiB(), s.OK, calls)
			return errors.Join(err, statsErr)
		})
	}
	return errors.Join(
		flood("200 calls in flight on the real pages", len(b.pages), b.site.page),
		flood("200 calls in flight on 10 MiB pages", inFlight, b.file("10m.html")),
	)
}

func (b *bench) scale() error {
	type work struct {
		calls, concurrency int
		target             func(int) string
	}
	eachSite := func(i int) string { return b.site.url(i, "small.txt") }
	for _, c := range []struct {
		what          string
		once, tenfold work
	}{
		{"page size, 100 KiB to 1,000 KiB", work{200, 2, b.file("100k.html")}, work{200, 2, b.file("1m.html")}},
		{"page size, 1,000 KiB to 10 MiB", work{20, 2, b.file("1m.html")}, work{20, 2, b.file("10m.html")}},
		{"cold sites, 1,000 to 10,000", work{maxSites / 10, concurrency, eachSite}, work{maxSites, concurrency, eachSite}},
		{"calls and concurrency, 20 to 200", work{200, 20, b.file("100k.html")}, work{2000, 200, b.file("100k.html")}},
	} {
		var costs [2]time.Duration
		for i, w := range []work{c.once, c.tenfold} {
			if err := b.withWorker(func(valet *process) (err error) {
				_, warmErr := valet.load(1, 1, b.file("100k.html"))
				costs[i], err = valet.load(w.calls, w.concurrency, w.target)
				return errors.Join(warmErr, err, valet.allOK(w.calls+1))
			}); err != nil {
				return err
			}
		}
		report("ten times the "+c.what, "%.1f times the CPU", ratio(costs[1], costs[0]))
	}
	return nil
}

func (b *bench) soak() error {
	const calls, rounds = 50_000, 4
	return b.withWorker(func(valet *process) error {
		for round := 1; round <= rounds; round++ {
			_, err := valet.load(calls, 16, func(i int) string { return b.site.url(i%maxSites, "small.txt") })
			s, statsErr := valet.stats()
			files, filesErr := os.ReadDir(valet.proc("fd"))
			if err := errors.Join(err, statsErr, filesErr); err != nil {
				return err
			}
			report(
				fmt.Sprintf("after %d calls over %d sites", round*calls, maxSites),
				"heap %.1f MiB, %d goroutines, %d files",
				float64(s.Heap)/(1<<20), s.Goroutines, len(files),
			)
		}
		return valet.allOK(rounds * calls)
	})
}
