package main

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const gatewayKey = "a-key-for-the-benchmark-alone"

// gateway compares the lone gateway with the worker's own handler, on the real pages.
func (b *bench) gateway() error {
	if err := b.build("./functions/cmd/valet"); err != nil {
		return err
	}
	start := func() (*process, error) {
		cmd := command(filepath.Join(b.dir, "valet"), "gateway", "--host", "127.0.0.1")
		cmd.Env, cmd.Stderr = []string{"VALET_API_KEYS=bench=" + gatewayKey, "GOOGLE_CLOUD_PROJECT="}, nil
		return serve(cmd)
	}
	return b.against(start, func(valet, gateway *process) error {
		through := func(from, to int) (time.Duration, error) {
			before := gateway.cpu()
			var calls errgroup.Group
			calls.SetLimit(concurrency)
			for i := from; i < to; i++ {
				calls.Go(func() error { return gateway.scrape(b.site.page(i)) })
			}
			err := calls.Wait()
			return gateway.cpu() - before, err
		}
		costs, err := race(len(b.pages), pagesTurn, through, valet.contestant(b.site.page))
		if err == nil {
			report("a scrape through the gateway, over the handler's", "%.2f (%.2f ms against %.2f ms)",
				ratio(costs[0], costs[1]), ms(costs[0]), ms(costs[1]))
		}
		return err
	})
}

func (p *process) scrape(url string) error {
	body := strings.NewReader(fmt.Sprintf(`{"url":%q}`, url))
	request, err := http.NewRequest(http.MethodPost, "http://127.0.0.1:"+p.port+"/v1/tools/scrape", body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+gatewayKey)
	resp, err := p.client.Do(request)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err == nil && !strings.Contains(string(answer), `"ok":true`) {
		err = fmt.Errorf("the gateway answered %.200s", answer)
	}
	return err
}
