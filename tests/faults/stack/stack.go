// Package stack runs a throw-away Holdfast through scripts/stack.
package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

var (
	Reservations = []string{"reservation-1", "reservation-2"}
	Payments     = []string{"payment-1", "payment-2"}
	Services     = slices.Concat(Reservations, Payments)
)

// Stack is PostgreSQL, Redis, Kafka, the sandbox and two replicas of each service.
type Stack struct {
	script   string
	folder   string
	lifeline *os.File
	settings map[string]string
	ports    map[string]string
}

// Prepare chooses ports and secrets, and starts nothing. The stack ends with this process.
func Prepare(root string) (*Stack, error) {
	folder, err := os.MkdirTemp("", "holdfast-faults-")
	if err != nil {
		return nil, err
	}
	s := &Stack{script: filepath.Join(root, "scripts/stack"), folder: folder}
	// PostgreSQL may run as another user.
	if err := errors.Join(os.Chmod(folder, 0o711), syscall.Mkfifo(s.path("lifeline"), 0o600)); err != nil {
		return nil, err
	}
	if s.lifeline, err = os.OpenFile(s.path("lifeline"), os.O_RDWR, 0); err != nil {
		return nil, err
	}
	return s, errors.Join(s.Do("guard", s.path("lifeline")), s.Do("prepare"), s.readSettings(),
		s.readPorts(), os.WriteFile(s.path("postgres.extra"), []byte("shared_buffers = 1GB\n"), 0o644))
}

func (s *Stack) readSettings() error {
	output, err := s.Output("exec", "printenv")
	s.settings = map[string]string{}
	for line := range strings.Lines(output) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		s.settings[name] = value
	}
	return err
}

func (s *Stack) readPorts() error {
	s.ports = map[string]string{}
	for _, part := range append([]string{"postgres", "sandbox"}, Services...) {
		port, err := os.ReadFile(s.path("ports/" + part))
		if err != nil {
			return err
		}
		s.ports[part] = strings.TrimSpace(string(port))
	}
	return nil
}

// Close kills all parts and deletes their data. Their logs are first copied into `logs`.
func (s *Stack) Close(logs string) error {
	files, err := filepath.Glob(s.path("*.log"))
	err = errors.Join(err, exec.Command("cp", append(files, logs)...).Run(), s.Do("reset"))
	_, unwritten := s.lifeline.WriteString("\n")
	return errors.Join(err, unwritten, s.lifeline.Close())
}

// Output runs scripts/stack, without the caller's own settings.
func (s *Stack) Output(arguments ...string) (string, error) {
	command := exec.Command(s.script, arguments...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "HOLDFAST_") && !strings.HasPrefix(variable, "HOLDFAST_CACHE=")
	})
	command.Env = append(command.Env, "STACK_DIR="+s.folder, "STACK_THROWAWAY=1", "REPLICAS=2")
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("scripts/stack %s: %w\n%s", strings.Join(arguments, " "), err, output)
	}
	return string(output), err
}

func (s *Stack) Do(arguments ...string) error {
	_, err := s.Output(arguments...)
	return err
}

// Configure sets a service's own variables, each NAME=value, for its next start.
func (s *Stack) Configure(service string, variables ...string) error {
	var lines strings.Builder
	for _, variable := range variables {
		fmt.Fprintf(&lines, "export '%s'\n", strings.ReplaceAll(variable, "'", `'\''`))
	}
	return os.WriteFile(s.path(service+".settings"), []byte(lines.String()), 0o600)
}

// Setting takes a name without its HOLDFAST_.
func (s *Stack) Setting(name string) string { return s.settings["HOLDFAST_"+name] }

func (s *Stack) Address(part string) string { return "127.0.0.1:" + s.ports[part] }

// Process is the part as it runs now. A signal never reaches a later process with the same id.
func (s *Stack) Process(part string) (*os.Process, error) {
	text, err := os.ReadFile(s.path(part + ".pid"))
	if err != nil {
		return nil, err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return nil, err
	}
	return os.FindProcess(pid)
}

// WithDatabase lends a new connection that goes straight to PostgreSQL.
func (s *Stack) WithDatabase(use func(*pgx.Conn) error) error {
	database, err := pgx.Connect(context.Background(), s.Setting("DATABASE_URL"))
	if err != nil {
		return err
	}
	defer database.Close(context.Background())
	return use(database)
}

func (s *Stack) path(name string) string { return filepath.Join(s.folder, name) }
