package nemesis

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"holdfast/tests/faults/load"
	"holdfast/tests/faults/stack"
	"holdfast/tests/faults/web"
)

type undo func() error

type fault struct {
	name string
	// How often it is drawn for a combination.
	weight int
	lasts  time.Duration
	// The services must serve even while it lasts.
	harmless bool
	// Its undo is nil if nothing is left to undo.
	inject func(*Nemesis) (undo, error)
}

// errNoVictim means that nothing was doing what the fault is aimed at. Such a fault is not counted.
var errNoVictim = errors.New("no victim was found")

var (
	killPayment = fault{name: "payment service killed", weight: 8, inject: killOneOf(stack.Payments...)}
	killKafka   = fault{name: "Kafka killed", harmless: true, inject: killOneOf("kafka")}
)

// Faults that are combined begin in this order and end in the opposite one, so each finds running
// what it needs.
var catalogue = []fault{
	{name: "clock skewed", weight: 1, lasts: 2 * time.Second, inject: (*Nemesis).skewClock},
	{name: "reply to COMMIT lost", weight: 14, inject: (*Nemesis).loseCommitReply},
	// A lease lasts 3 s, and a relay's lead 5 s.
	{name: "lock holder frozen", weight: 2, lasts: 4 * time.Second, inject: freezeWhoever(holdsRowLock)},
	{name: "relay frozen", weight: 1, lasts: 7 * time.Second, inject: freezeWhoever(leadsRelay)},
	{name: "provider down", weight: 6, lasts: time.Second, harmless: true, inject: troubleProvider("error")},
	{name: "provider slow", weight: 6, lasts: time.Second, harmless: true, inject: troubleProvider("slow")},
	{name: "Redis flushed", weight: 14, inject: (*Nemesis).flushRedis},
	{name: "Redis silent", weight: 8, lasts: time.Second, harmless: true, inject: (*Nemesis).silenceRedis},
	{name: "Redis killed", weight: 6, harmless: true, inject: killOneOf("redis")},
	{name: "reservation service killed", weight: 8, inject: killOneOf(stack.Reservations...)},
	killPayment,
	{name: "PostgreSQL's connections cut", weight: 10, inject: func(n *Nemesis) (undo, error) { return nil, n.proxy.Cut() }},
	{name: "PostgreSQL crashed", weight: 2, inject: (*Nemesis).crashPostgres},
	killKafka,
}

func (n *Nemesis) oneOf(choices ...string) string { return choices[n.random.IntN(len(choices))] }

func (n *Nemesis) kill(part string) (undo, error) {
	return func() error { return n.stack.Do("up", part) }, n.stack.Do("kill", part)
}

func killOneOf(parts ...string) func(*Nemesis) (undo, error) {
	return func(n *Nemesis) (undo, error) { return n.kill(n.oneOf(parts...)) }
}

// The checkpoint keeps recovery short however long the run has been. The load goes on meanwhile.
func (n *Nemesis) crashPostgres() (undo, error) {
	if err := n.stack.WithDatabase(func(database *pgx.Conn) error {
		_, err := database.Exec(context.Background(), "CHECKPOINT")
		return err
	}); err != nil {
		return nil, err
	}
	return n.kill("postgres")
}

func (n *Nemesis) loseCommitReply() (undo, error) {
	if !n.proxy.LoseCommitReply(n.patience) {
		return nil, errNoVictim
	}
	return nil, nil
}

func (n *Nemesis) freeze(part string) (undo, error) {
	process, err := n.stack.Process(part)
	if err != nil {
		return nil, err
	}
	return func() error {
		// Another fault may have killed it.
		if err := process.Signal(syscall.SIGCONT); !errors.Is(err, os.ErrProcessDone) {
			return err
		}
		return nil
	}, process.Signal(syscall.SIGSTOP)
}

// The kernel goes on accepting connections for a stopped process.
func (n *Nemesis) silenceRedis() (undo, error) { return n.freeze("redis") }

func (n *Nemesis) flushRedis() (undo, error) {
	return nil, exec.Command("redis-cli", "-e", "-u", n.stack.Setting("REDIS_URL"), "FLUSHALL").Run()
}

// Conditions on a session in pg_stat_activity.
const (
	holdsRowLock = `backend_xid IS NOT NULL AND state = 'idle in transaction'`
	leadsRelay   = `pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND granted)`
)

// freezeWhoever stops services in turn, until one is caught with such a session.
func freezeWhoever(condition string) func(*Nemesis) (undo, error) {
	query := "SELECT count(*) > 0 FROM pg_stat_activity WHERE application_name = $1 AND " + condition
	return func(n *Nemesis) (thaw undo, err error) {
		err = n.stack.WithDatabase(func(database *pgx.Conn) error {
			for turn, deadline := 0, time.Now().Add(n.patience); time.Now().Before(deadline); turn++ {
				service := stack.Services[turn%len(stack.Services)]
				if thaw, err = n.freeze(service); err != nil {
					return err
				}
				var caught bool
				if err := database.QueryRow(context.Background(), query, service).Scan(&caught); err != nil || caught {
					return err
				}
				if err := thaw(); err != nil {
					return err
				}
				time.Sleep(5 * time.Millisecond)
			}
			return errNoVictim
		})
		return thaw, err
	}
}

func troubleProvider(mode string) func(*Nemesis) (undo, error) {
	return func(n *Nemesis) (undo, error) {
		control := func(method, body string) error {
			sandbox := web.Client{Address: n.stack.Address("sandbox")}
			defer sandbox.Close()
			_, err := sandbox.Expect(200, web.Request{Method: method, Path: "/sandbox/faults", Body: body})
			return err
		}
		return func() error { return control("DELETE", "") },
			control("POST", fmt.Sprintf(`{"provider":%q,"mode":%q,"times":1000000}`, n.oneOf(load.Providers...), mode))
	}
}

// Ten minutes is past the life of the load's tokens, and of a webhook's signature.
func (n *Nemesis) skewClock() (undo, error) {
	library := filepath.Join(os.Getenv("CMAKE_PREFIX_PATH"), "lib/faketime/libfaketimeMT.so.1")
	if _, err := os.Stat(library); err != nil {
		return nil, err
	}
	service := n.oneOf(stack.Services...)
	restart := func(variables ...string) error {
		return errors.Join(n.stack.Configure(service, append(variables, n.proxy.SettingFor(service))...),
			n.stack.Do("kill", service), n.stack.Do("up", service))
	}
	// The library replaces pthread_cond_timedwait, so ThreadSanitizer no longer sees those mutexes
	// change hands, and would take all that they guard for a race.
	return func() error { return restart() },
		restart("LD_PRELOAD="+library, "DONT_FAKE_MONOTONIC=1", "FAKETIME="+n.oneOf("+10m", "-10m"),
			"TSAN_OPTIONS=report_bugs=0")
}
