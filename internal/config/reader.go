package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/dates"
)

// A setting is a raw value and the name it was given under. An empty value is unset.
type setting struct{ name, value string }

// or returns the flag instead, if it was given.
func (s setting) or(flag, value string) setting {
	if value != "" {
		return setting{flag, value}
	}
	return s
}

// A reader collects the errors of all settings, so that one run reports them all.
type reader struct {
	getenv func(string) string
	errs   []error
}

// fail reports a fault once, though several stores may share the setting.
func (r *reader) fail(name, format string, args ...any) {
	err := &Error{name, fmt.Errorf(format, args...)}
	if !slices.ContainsFunc(r.errs, func(known error) bool { return known.Error() == err.Error() }) {
		r.errs = append(r.errs, err)
	}
}

func (r *reader) variable(name string) setting {
	return setting{name, strings.TrimSpace(r.getenv(name))}
}

func (r *reader) own(suffix string) setting { return r.variable("MEMWEIR_" + suffix) }

// inherited is own, falling back on memora's name for the same setting.
func (r *reader) inherited(suffix string) setting {
	if s := r.own(suffix); s.value != "" {
		return s
	}
	return r.variable("MEMORA_" + suffix)
}

// parse returns the setting's value, or the fallback if it is unset or malformed.
// A value may be a secret put in the wrong variable, so parsers quote only plain names.
func parse[T any](r *reader, s setting, fallback T, parser func(string) (T, error)) T {
	if s.value == "" {
		return fallback
	}
	value, err := parser(s.value)
	if err != nil {
		r.fail(s.name, "%w", err)
		return fallback
	}
	return value
}

func between(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			last := len(choices) - 1
			return "", fmt.Errorf("must be %s or %s", strings.Join(choices[:last], ", "), choices[last])
		}
		return text, nil
	}
}

func onOrOff(text string) (bool, error) {
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, errors.New("must be 1 or 0")
	}
	return on, nil
}

func d1Rate(text string) (float64, error) {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 0.01 && n <= 4 {
		return n, nil
	}
	return 0, errors.New("must be a number from 0.01 to 4, the limit of Cloudflare's API; for more, use the gateway Worker")
}

func duration(text string) (time.Duration, error) {
	d, err := dates.Duration(text)
	if err != nil || d < 0 {
		return 0, errors.New("must be a duration with its unit and not negative, such as 500ms or 2s")
	}
	return d, nil
}
