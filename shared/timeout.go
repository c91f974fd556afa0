package shared

// TimeoutSeconds returns the call's timeout_s argument, which is 0 for the default.
func (a ScrapeArgs) TimeoutSeconds() float64 { return a.TimeoutS }

// TimeoutSeconds returns the call's timeout_s argument, which is 0 for the default.
func (a ScreenshotArgs) TimeoutSeconds() float64 { return a.TimeoutS }

// TimeoutSeconds returns the call's timeout_s argument, which is 0 for the default.
func (a UptimeArgs) TimeoutSeconds() float64 { return a.TimeoutS }

// TimeoutSeconds returns the call's timeout_s argument, which is 0 for the default.
func (a WebFetchArgs) TimeoutSeconds() float64 { return a.TimeoutS }
