package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/doctor"
	"github.com/memweir/memweir/internal/terminal"
)

type doctorCmd struct {
	Config       string `placeholder:"FILE" help:"Also guard the agent's own files that this JSON file names."`
	Init         bool   `help:"Write a config to start from (doctor.json), and check nothing."`
	Rearchive    bool   `help:"Copy the memory file to its archive, unless it has lost a marker."`
	State        string `placeholder:"FILE" help:"Where the time of the last run is kept, for staleness_days."`
	Workspace    string `placeholder:"DIR" help:"The directory that holds workspace_memory_dir."`
	BackupDir    string `placeholder:"DIR" help:"Look for the last backup here, and not in the data directory's note."`
	BackupMaxAge age    `placeholder:"AGE" default:"48h" help:"Warn of an older backup; 0 is no check (48h)."`
}

func (*doctorCmd) Help() string {
	return `It prints OK, WARN or FAIL for each check, with how to fix it. It changes no database, and downloads nothing.
A warning exits 0, a failure 1, and a bad configuration 2.

Examples:

	memweir doctor
	memweir doctor --init
	memweir doctor --config doctor.json --state doctor.state --json`
}

func (c *doctorCmd) Run(ctx context.Context, in *invocation) error {
	options := doctor.AgentOptions{Rearchive: c.Rearchive, State: c.State, Workspace: c.Workspace}
	if (c.Config == "" || c.Init) && options != (doctor.AgentOptions{}) {
		return usageError{errors.New("--rearchive, --state and --workspace need --config, and do not go with --init")}
	}
	if c.Init {
		return in.initDoctor(cmp.Or(c.Config, "doctor.json"))
	}
	agent, err := c.agentConfig(in, options)
	if err != nil {
		return err
	}
	report := doctor.NewReport(time.Now())
	if err := c.checkMemweir(ctx, in, report); err != nil {
		return err
	}
	if ctx.Err() == nil {
		report.CheckAgent(ctx, agent, options)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return printVerdict(in, report, doctorText(report), report.OK, counted(report.Failures, "check")+" failed")
}

func (in *invocation) initDoctor(path string) error {
	if err := doctor.WriteExample(path); err != nil {
		return err
	}
	return in.print(map[string]string{"config": path}, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote %s. Edit it, and give it to `memweir doctor --config`.\n", terminal.Line(path))
	})
}

// agentConfig is empty without --config.
func (c *doctorCmd) agentConfig(in *invocation, options doctor.AgentOptions) (agent doctor.Config, err error) {
	if c.Config == "" {
		return agent, nil
	}
	if agent, err = doctor.LoadConfig(c.Config, cmp.Or(in.getenv("HOME"), in.getenv("USERPROFILE"))); err != nil {
		return agent, err
	}
	if err := agent.Allows(options); err != nil {
		return agent, &config.Error{Name: c.Config, Err: err}
	}
	return agent, nil
}

// checkMemweir checks the server if one is set, and otherwise the installation.
func (c *doctorCmd) checkMemweir(ctx context.Context, in *invocation, report *doctor.Report) error {
	cfg, err := in.settings(config.Flags{})
	if err != nil {
		return err
	}
	if cfg.Server.URL != "" {
		server, err := in.dial(cfg.Server)
		if err == nil {
			report.CheckServer(ctx, cfg.Server.URL, server)
		}
		return err
	}
	installation, err := c.installation(in, in.builder(cfg))
	if err != nil {
		return err
	}
	if installation.Shared, err = in.builder(cfg).OpenShared(); err != nil {
		return err
	}
	if installation.Shared != nil {
		defer installation.Shared.Close()
	}
	report.CheckInstallation(ctx, installation)
	return nil
}

// installation refuses the settings that a server would.
func (c *doctorCmd) installation(in *invocation, b app.Builder) (result doctor.Installation, err error) {
	result = doctor.Installation{Config: b.Config, BackupDir: c.BackupDir, BackupMaxAge: time.Duration(c.BackupMaxAge)}
	_, judgeErr := b.Judges(nil)
	stores, storesErr := in.someStores(b.Config)
	result.Embedder, err = b.NewEmbedder()
	result.Multilingual = b.NewMultilingual()
	var modelErr error
	result.Judge, modelErr = b.NewJudgeModel()
	err = errors.Join(err, judgeErr, modelErr, storesErr)
	for _, settings := range stores {
		st, openErr := app.OpenStore(settings)
		result.Stores, err = append(result.Stores, doctor.Store{Settings: settings, Store: st}), errors.Join(err, openErr)
	}
	return result, err
}

func doctorText(report *doctor.Report) string {
	var w strings.Builder
	for _, result := range report.Checks {
		line := strings.TrimSpace(result.Check+" "+result.Subject) + ": " + result.Message
		if result.Fix != "" {
			line += ". Fix: " + result.Fix
		}
		fmt.Fprintf(&w, "%-4s  %s\n", result.Status, terminal.Line(line))
	}
	fmt.Fprintf(&w, "%s, %s, %s", counted(len(report.Checks), "check"), counted(report.Warnings, "warning"), counted(report.Failures, "failure"))
	return w.String()
}
