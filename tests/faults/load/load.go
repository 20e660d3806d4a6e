// Package load plays the services' clients, and records all that they send and get.
package load

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"holdfast/tests/faults/history"
	"holdfast/tests/faults/stack"
)

const payers = 64

type Config struct {
	Seed uint64
	// Clients that send all commands as fast as they are answered, and need no provider.
	Shoppers int
	// Payments through a provider are paced, as the providers' rate limits pace what they leave to do.
	PaymentsPerSecond int
}

type Load struct {
	// Writes that succeeded, payments opened at a provider, and those that were given trouble.
	Writes, Payments, Troubled atomic.Int64

	config  Config
	stack   *stack.Stack
	history *history.Writer
	// Of each kind of goods, which one is on sale.
	editions [kindsOfGoods]atomic.Int64
	clients  int
	prober   *client
	stop     context.CancelFunc
	running  sync.WaitGroup
}

func Start(config Config, servers *stack.Stack, record *history.Writer) *Load {
	ctx, stop := context.WithCancel(context.Background())
	l := &Load{config: config, stack: servers, history: record, stop: stop}
	l.prober = l.newClient()
	for range config.Shoppers {
		shopper := l.newClient()
		l.running.Go(func() {
			for ctx.Err() == nil {
				shopper.shop()
			}
		})
	}
	turns := time.Tick(time.Second / time.Duration(config.PaymentsPerSecond))
	for range payers {
		payer := l.newClient()
		l.running.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case <-turns:
					payer.payThroughProvider()
				}
			}
		})
	}
	return l
}

// Stop lets each client finish what it has begun.
func (l *Load) Stop() {
	l.stop()
	l.running.Wait()
}

// AllServe reports whether every replica is ready and stores a write. It is for one goroutine.
func (l *Load) AllServe() bool {
	c := l.prober
	c.pinned = true
	for c.replica = range stack.Reservations {
		for _, service := range [][]string{stack.Reservations, stack.Payments} {
			if !c.read(service, "/readyz").ok {
				return false
			}
		}
		reservation := c.reserve(show, "prober")
		if !reservation.ok || !c.openPayment(reservation.ID, "manual", "").ok {
			return false
		}
	}
	return true
}
