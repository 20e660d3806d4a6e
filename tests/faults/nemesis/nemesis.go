// Package nemesis injects faults, and times how soon the services serve again.
package nemesis

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"holdfast/tests/faults/stack"
)

type Config struct {
	Seed uint64
	// How many faults to inject, at least.
	Faults int
	// How long Kafka stays away, once, while other faults come and go.
	KafkaOutage time.Duration
	// How soon after a fault's end every replica must serve.
	RecoveryLimit time.Duration
	// From 0 to 1 as the load does its work. Faults never run ahead of it.
	Progress func() float64
	AllServe func() bool
}

type Nemesis struct {
	Injected        map[string]int
	Total           int
	SlowestRecovery time.Duration
	LastFaultEnded  time.Time

	config Config
	stack  *stack.Stack
	proxy  *stack.DatabaseProxy
	random *rand.Rand
	// How long a fault looks for its victim.
	patience time.Duration
}

func New(config Config, servers *stack.Stack, proxy *stack.DatabaseProxy) *Nemesis {
	return &Nemesis{Injected: map[string]int{}, config: config, stack: servers, proxy: proxy,
		random: rand.New(rand.NewPCG(config.Seed, 0))}
}

// KillPaymentService does only that, to one replica at a time.
func (n *Nemesis) KillPaymentService() error {
	for n.Total < n.config.Faults {
		if err := n.episode(killPayment); err != nil {
			return err
		}
	}
	return nil
}

// InjectAll has each fault alone, and then combinations.
func (n *Nemesis) InjectAll() error {
	n.patience = 30 * time.Second
	for _, alone := range catalogue {
		if err := n.episode(alone); err != nil {
			return err
		}
		if n.Injected[alone.name] == 0 {
			return fmt.Errorf("%s: %w", alone.name, errNoVictim)
		}
	}
	n.patience = time.Second
	return n.combine()
}

func (n *Nemesis) combine() error {
	restartKafka, err := n.begin(killKafka)
	if err != nil {
		return err
	}
	log.Printf("Kafka is away for %v", n.config.KafkaOutage)
	back := time.Now().Add(n.config.KafkaOutage)
	for time.Now().Before(back) {
		if err := n.episode(n.combination()...); err != nil {
			return err
		}
	}
	err = restartKafka()
	n.LastFaultEnded = time.Now()
	for err == nil && n.Total < n.config.Faults {
		err = n.episode(n.combination()...)
	}
	return err
}

// combination draws two to five different faults, by weight.
func (n *Nemesis) combination() []fault {
	var lots []string
	for _, each := range catalogue {
		lots = append(lots, slices.Repeat([]string{each.name}, each.weight)...)
	}
	drawn := map[string]bool{}
	for size := 2 + n.random.IntN(4); len(drawn) < size; {
		drawn[n.oneOf(lots...)] = true
	}
	return slices.DeleteFunc(slices.Clone(catalogue), func(each fault) bool { return !drawn[each.name] })
}

func (n *Nemesis) begin(each fault) (undo, error) {
	end, err := each.inject(n)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", each.name, err)
	}
	n.Injected[each.name]++
	n.Total++
	ends := time.Now().Add(each.lasts)
	return func() error {
		time.Sleep(time.Until(ends))
		if end == nil {
			return nil
		}
		return end()
	}, nil
}

func (n *Nemesis) AwaitProgress(share float64) error {
	if !stack.Eventually(5*time.Minute, func() bool { return n.config.Progress() >= share }) {
		return errors.New("the load makes no progress")
	}
	return nil
}

// episode has the faults all at once, ends them, and waits for the services.
func (n *Nemesis) episode(faults ...fault) error {
	if err := n.AwaitProgress(min(float64(n.Total+1)/float64(n.config.Faults+1), 1)); err != nil {
		return err
	}
	var names []string
	var ends []undo
	for _, each := range faults {
		if end, err := n.begin(each); err == nil {
			names, ends = append(names, each.name), append(ends, end)
		} else if !errors.Is(err, errNoVictim) {
			return err
		}
	}
	what := strings.Join(names, " + ")
	harmless := !slices.ContainsFunc(faults, func(each fault) bool { return !each.harmless })
	if harmless && !stack.Eventually(n.config.RecoveryLimit, n.config.AllServe) {
		return fmt.Errorf("the services do not serve during: %s", what)
	}
	for _, end := range slices.Backward(ends) {
		if err := end(); err != nil {
			return err
		}
	}
	n.LastFaultEnded = time.Now()
	served := stack.Eventually(n.config.RecoveryLimit, n.config.AllServe)
	recovery := time.Since(n.LastFaultEnded)
	if !served || recovery > n.config.RecoveryLimit {
		return fmt.Errorf("the services did not serve within %v of: %s", n.config.RecoveryLimit, what)
	}
	n.SlowestRecovery = max(n.SlowestRecovery, recovery)
	log.Printf("%3.0f%%  served %.1f s after: %s", 100*n.config.Progress(), recovery.Seconds(), what)
	return nil
}
