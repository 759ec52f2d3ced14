package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/notation"
)

// flags declares options that are checked as they are read, and that complete.
type flags struct {
	cmd *cobra.Command
	*pflag.FlagSet
}

func flagsOf(cmd *cobra.Command) flags {
	cmd.Flags().SortFlags = false
	return flags{cmd, cmd.Flags()}
}

type setter struct {
	kind string
	set  func(string) error
}

func (s setter) String() string     { return "" }
func (s setter) Type() string       { return s.kind }
func (s setter) Set(v string) error { return s.set(v) }

func (f flags) add(name, short, kind, usage string, choices func() []string, set func(string) error) *pflag.Flag {
	flag := f.VarPF(setter{kind, set}, name, short, usage)
	if choices != nil {
		_ = f.cmd.RegisterFlagCompletionFunc(name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			words, before := slices.Clone(choices()), typed[:strings.LastIndexByte(typed, ',')+1]
			for i := range words {
				words[i] = before + words[i]
			}
			return words, cobra.ShellCompDirectiveNoFileComp
		})
	}
	return flag
}

func (f flags) vendor(v *device.Vendor, usage string) {
	f.add("vendor", "", "maker", usage, func() []string { return words(device.Vendors()) }, into(v, parseVendor))
}

func (f flags) kinds(kinds *[]device.Kind) {
	choices := func() []string { return words(device.Kinds) }
	f.add("kind", "", "kinds", "only these: discrete, integrated, virtual, cpu, …", choices, func(list string) error {
		for word := range strings.SplitSeq(list, ",") {
			kind, err := oneOf(word, choices())
			if err != nil {
				return err
			}
			*kinds = append(*kinds, device.Kind(kind))
		}
		return nil
	})
}

func (f flags) notation(n **notation.Notation, name, usage string) {
	f.add(name, "", "notation", usage, notation.Names, into(n, notation.Named))
}

func into[T any](v *T, parse func(string) (T, error)) func(string) error {
	return func(s string) (err error) {
		*v, err = parse(s)
		return err
	}
}

func words[T ~string](values []T) (all []string) {
	for _, v := range values {
		all = append(all, string(v))
	}
	return all
}

func oneOf(s string, choices []string) (string, error) {
	if s = strings.ToLower(strings.TrimSpace(s)); !slices.Contains(choices, s) {
		return "", hint.Errorf("choose from "+strings.Join(choices, ", "), "%.40q is not known", s)
	}
	return s, nil
}

// path refuses an empty value, which is more likely an unset variable than a wish for this machine.
func path(p *string) func(string) error {
	return func(s string) error {
		if *p = s; s == "" {
			return errors.New("the path is empty")
		}
		return nil
	}
}

func parseVendor(s string) (device.Vendor, error) {
	if v, ok := device.ParseVendor(s); ok {
		return v, nil
	}
	_, err := oneOf(s, words(device.Vendors()))
	return "", err
}

// parseDuration takes a bare number as seconds, as sleep and timeout do.
func parseDuration(s string) (time.Duration, error) {
	s = strings.ToLower(strings.ReplaceAll(s, " ", ""))
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	}
	if d, err := time.ParseDuration(s); err == nil && d >= 0 {
		return d, nil
	}
	return 0, hint.Errorf("write it as 500ms, 30s, 10m or 2h", "not a length of time")
}

func parseTimeout(s string) (time.Duration, error) {
	d, err := parseDuration(s)
	if err == nil && d == 0 {
		err = errors.New("it must be more than zero")
	}
	return d, err
}

// parseSize wants a unit: a bare 20 could be bytes, MiB or GiB.
func parseSize(s string) (uint64, error) {
	s = strings.TrimSpace(s)
	parse := units.RAMInBytes // 20G and 20GiB, as in Slurm and Docker
	if lower := strings.ToLower(s); strings.HasSuffix(lower, "b") && !strings.HasSuffix(lower, "ib") {
		parse = units.FromHumanSize
	}
	n, err := parse(strings.TrimSuffix(s, "i"))
	if err != nil || n < 0 || n > 0 && strings.Trim(s, "0123456789.") == "" {
		return 0, hint.Errorf("write it with a unit, as in 20GiB, 1.5GiB or 500MiB", "not a size")
	}
	return uint64(n), nil
}
