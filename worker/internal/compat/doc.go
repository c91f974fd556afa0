// Package compat has only a test. It holds the flags, schema fields, settings and Terraform variables to those of the
// last release. .ci/compat does the same for exported Go names.
package compat
