package overload

import (
	"errors"
	"fmt"
	"time"
)

const (
	usefulShare = 0.8
	// A Kubernetes probe's default time-out.
	quick = time.Second
	// More than a key's queue takes, so that the rest are refused.
	rushClients = 6000
)

// worksFlatOut has default settings, and clients that ignore Retry-After. The generator shares the
// machine, so how many times the capacity it offers is measured, not chosen.
func (r rig) worksFlatOut() error {
	fmt.Printf("%d connections, %d of them booking without pause and the rest idle or slow\n", connections, rushClients)
	if err := r.restartReservations(); err != nil {
		return err
	}
	return r.compareWithPeak("flat-out", 0)
}

// Small batches and a distant database lower the capacity until one machine can offer five times it.
func (r rig) worksAtFiveTimesCapacity() error {
	fmt.Println("The same at five times the capacity, with batches of 64 and a database 20 ms away")
	if err := errors.Join(r.proxy.Delay(20*time.Millisecond), r.restartReservations("HOLDFAST_BATCH_LIMIT=64")); err != nil {
		return err
	}
	return r.compareWithPeak("five-times", 5)
}

// compareWithPeak offers that multiple of the peak or, for 0, all that the clients can send.
func (r rig) compareWithPeak(resource string, multiple float64) error {
	const seconds = 10
	booking, err := r.sell(resource, 0)
	peak, unmeasured := r.generate(reservations, booking, 201, plan{Clients: 1024, Seconds: seconds / 2})
	idlers, ungathered := r.gather(connections - rushClients)
	defer idlers.disperse()
	if err := errors.Join(err, unmeasured, ungathered); err != nil {
		return err
	}

	probes, stopProbes := sample(func() (bool, error) { return true, r.probe(reservations) })
	refusals, stopRefusals := sample(func() (bool, error) {
		reply, err := r.send(reservations, booking)
		refused := reply.Problem().Code == "overloaded"
		return refused, errors.Join(err, require(refused || reply.Status == 201, "a booking got %s", reply.Body))
	})
	rush, err := r.generate(reservations, booking, 201,
		plan{Clients: rushClients, Seconds: seconds, Rate: multiple * peak.useful()})
	stopProbes()
	stopRefusals()
	if err != nil {
		return err
	}

	offered, share := float64(rush.Succeeded+rush.Failed)/seconds, rush.useful()/peak.useful()
	fmt.Printf("  peak %.0f/s; offered %.0f/s (%.1f times); booked %.0f/s (%.0f%% of the peak)\n",
		peak.useful(), offered, offered/peak.useful(), rush.useful(), 100*share)
	return errors.Join(require(rush.Failed == rush.Statuses[503], "the rush got %v", rush.Statuses),
		require(share >= usefulShare, "%s: useful throughput fell to %.0f%% of the peak", resource, 100*share),
		probes.report("pairs of probes", 2*quick), refusals.report("refusals as overloaded", quick),
		r.checkMemory(reservations))
}
